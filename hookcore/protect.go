package hookcore

import (
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/scope"
	"stet/internal/session"
	"stet/internal/shell"
)

// deniesProtected refuses a call that would write a rule's protected files, and reports whether it did.
func (g *gate) deniesProtected() bool {
	targets := slices.Clone(g.call.targets)
	// Nothing watches protected files, so a wildcard is expanded now.
	for _, pattern := range g.call.WriteGlobs {
		if home := g.work.home(); home == nil || strings.Count(filepath.Dir(pattern), "*") > 1 || !slices.ContainsFunc(home.stepRules(), isProtecting) {
			continue
		}
		matches, _ := filepath.Glob(pattern)
		for _, path := range matches[:min(len(matches), 10*maxFiles)] {
			targets = append(targets, g.call.targetsOf(shell.Write{Path: path, Kind: shell.Rewrite})...)
		}
	}
	claims, warned := map[*canon.Entry]*claim{}, map[*canon.Entry]bool{}
	for _, w := range targets {
		p := w.project
		for i := range p.stepRules() {
			rule := &p.stepRules()[i]
			if !isProtecting(*rule) || g.isExempt(w) || warned[rule] {
				continue
			}
			if claims[rule] == nil {
				covered, _ := scope.Compile(p.Root(), rule.Globs, p.IgnoresCase()) // reading the rules reports a bad glob
				claims[rule] = &claim{scope: covered}
			}
			if name, ok := g.reaches(w, claims[rule]); ok && !g.isByproduct(w, claims[rule]) {
				warned[rule] = p.onlyWarns(*rule, agenttext.Rule(*rule))
				if !warned[rule] {
					g.denyProtected(p, *rule, name)
					return true
				}
			}
		}
	}
	return false
}

func isProtecting(rule canon.Entry) bool { return rule.Protect && len(rule.Globs) > 0 }

func (g *gate) denyProtected(p *project, rule canon.Entry, name string) {
	if name == "" {
		name = p.Root()
	}
	g.out.deny = true
	g.out.add("stet: " + plain.Clip(plain.Line(name), 200) + " was not changed" + g.call.nothingRan() + ": a rule protects it.")
	p.cite(rule)
	p.log(session.Stopped, rule, 0, name)
	g.out.add("If it is generated, change its source and run the generator. Otherwise ask the person. Do not make the change by another route.")
}

// cite gives a rule in the reply.
func (p *project) cite(rule canon.Entry) {
	text := agenttext.Cited(rule)
	p.out.add(text)
	p.markDelivered(rule, agenttext.Tokens(text))
}
