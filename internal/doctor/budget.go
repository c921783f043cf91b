package doctor

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/tree"
)

const kindBudget = "over-budget"

// A load is what some rules take of a budget.
type load struct{ rules, tokens int }

func (l load) plus(other load) load { return load{l.rules + other.rules, l.tokens + other.tokens} }

func cost(rule canon.Entry) int { return agenttext.Tokens(agenttext.Rule(rule)) + 1 }

// over agrees with [agenttext.Fit], for which one rule always fits.
func (l load) over() bool { return l.rules > 1 && l.tokens > agenttext.RuleBudget }

// checkBudget finds more rules than one delivery holds. The unscoped ones go
// when a context starts, and a file's own when it is opened.
func checkBudget(_ context.Context, x *exam) {
	var unscoped, scoped load
	byScope := map[string]load{} // by globs, one a line
	for _, e := range x.entries(canon.Rule) {
		one, key := load{1, cost(e)}, strings.Join(e.Globs, "\n")
		if key == "" {
			unscoped = unscoped.plus(one)
		} else {
			scoped, byScope[key] = scoped.plus(one), byScope[key].plus(one)
		}
	}
	if unscoped.over() {
		x.add(Problem{Kind: kindBudget, Fix: "stet why " + x.argument(".")},
			"the %d unscoped rules take %d tokens and a delivery holds %d, so some never reach an agent; scope, shorten or remove those that the fix shows as held back",
			unscoped.rules, unscoped.tokens, agenttext.RuleBudget)
	}
	if !scoped.over() {
		return
	}

	// One file stands for each scope, or else the work would be scopes times files.
	var samples []string
	for key := range byScope {
		if name := x.files().First(strings.Split(key, "\n")...); name != "" {
			samples = append(samples, name)
		}
	}
	index, byFile := tree.NewIndex(x.store.Root(), samples, x.store.IgnoresCase()), map[string]load{}
	for key, l := range byScope {
		for name := range index.Matches(strings.Split(key, "\n")...) {
			byFile[name] = byFile[name].plus(l)
		}
	}
	maps.DeleteFunc(byFile, func(_ string, l load) bool { return !l.over() })
	if len(byFile) == 0 {
		return
	}
	worst := slices.MinFunc(slices.Collect(maps.Keys(byFile)), func(a, b string) int {
		return cmp.Or(byFile[b].tokens-byFile[a].tokens, strings.Compare(a, b))
	})
	others := ""
	if len(byFile) > 1 {
		others = " (as for at least " + plain.Count(len(byFile)-1, "other file") + ")"
	}
	x.add(Problem{Kind: kindBudget, Fix: "stet why " + x.argument(worst)},
		"the %d rules on %s take %d tokens and a delivery holds %d%s; narrow, shorten or remove those that the fix shows as held back",
		byFile[worst].rules, agenttext.Inert(worst), byFile[worst].tokens, agenttext.RuleBudget, others)
}

// argument spells a path from the root so that it means the same in any directory.
func (x *exam) argument(name string) string {
	return plain.ShellWord(filepath.Join(x.store.Root(), name))
}
