package hookcore

import (
	"slices"
	"time"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/scope"
	"stet/internal/shell"
)

const claimsPerDelivery = 8

// A gate denies writes to the paths that open questions claim.
type gate struct {
	call  *call
	work  *workspace
	out   *reply
	began time.Time
}

// openQuestions returns the open questions, and says which of them cannot gate.
func (p *project) openQuestions() []canon.Claim {
	claims, broken, err := p.Claims()
	if err != nil {
		p.tellOnce(err.Error() + "; no write is gated until that is fixed")
	}
	for i, b := range broken {
		text := "question " + b.ID + " is damaged (" + b.Error + "), so the paths that it claims are not protected"
		if p.tellOnce(text+"; clear it with: stet undo "+plain.ShellWord(b.ID)) && i < 2 {
			p.out.add("stet: " + plain.Clip(text, 300) + ".")
		}
	}
	return claims
}

// A claim is an open question that claims some paths.
type claim struct {
	canon.Claim
	scope  *scope.Scope
	links  []link
	linked bool // links have been looked for
}

// activeClaims returns a project's claims, reading them once.
func (p *project) activeClaims() []*claim {
	if p.claimsRead {
		return p.claims
	}
	p.claimsRead = true
	for _, c := range p.openQuestions() {
		if len(c.Globs) == 0 {
			continue
		}
		compiled, err := scope.Compile(p.Root(), c.Globs, p.IgnoresCase())
		if err != nil {
			p.tellOnce("question " + c.ID + " has a " + err.Error())
		}
		p.claims = append(p.claims, &claim{Claim: c, scope: compiled})
	}
	return p.claims
}

// denies refuses a write to a path that an open question claims, and reports whether it did.
func (g *gate) denies(w target) bool {
	if g.isExempt(w) {
		return false
	}
	var covering []canon.Claim
	var claimed string
	for _, c := range w.project.activeClaims() {
		if name, ok := g.reaches(w, c); ok && !g.isByproduct(w, c) {
			covering = append(covering, c.Claim)
			claimed = name
		}
	}
	if len(covering) == 0 {
		return false
	}
	g.out.deny = true
	for _, c := range covering {
		w.project.state.Questions[c.ID] = true
	}
	claimed = plain.Clip(plain.Line(claimed), 200)
	if claimed == "" {
		claimed = w.project.Root()
	}
	listClaims(g.out, "stet: "+claimed+" was not written"+g.call.nothingRan()+": it waits for a person's verdict on", covering)
	g.out.add(agenttext.WhileAsked(covering[0].ID, w.project.typing()) + " Do not make the change by another route.")
	return true
}

// isExempt reports whether a write passes whatever is claimed: one to git's own
// data, or the removal of a whole worktree. Neither changes the project's files.
func (g *gate) isExempt(w target) bool {
	return len(w.names) > 0 && scope.Under(w.names[0], ".git") || w.above && w.Kind == shell.Remove && g.call.callsGit("worktree")
}

// isByproduct reports a write that the agent does not author, to a path that git
// ignores: a build's output, a log or installed packages. Such a write passes,
// unless the claim itself names an ignored place.
func (g *gate) isByproduct(w target, c *claim) bool {
	if g.call.isAuthored(w.Write) || len(w.names) == 0 || w.above {
		return false
	}
	name := w.names[0]
	around := slices.DeleteFunc(c.scope.Bases(), func(base string) bool { return base == "" })
	ignored := git.Ignored(w.project.Root(), append(around, name), g.began.Add(searchTime))
	return ignored[name] && !slices.ContainsFunc(around, func(base string) bool { return ignored[base] })
}

func listClaims(out *reply, heading string, claims []canon.Claim) {
	var lines []string
	for _, c := range claims[:min(len(claims), claimsPerDelivery)] {
		lines = append(lines, agenttext.Claim(c))
	}
	if rest := len(claims) - out.list(heading+":", lines); rest > 0 {
		out.add("stet: " + plain.Count(rest, "more open question") + "; see all with: stet status")
	}
}
