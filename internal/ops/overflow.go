package ops

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/files"
	"stet/internal/rulebook"
	"stet/internal/scope"
)

// An Overflow is a delivery that holds rules back.
type Overflow struct {
	File                    string // empty for the unscoped rules
	Rules, Tokens, HeldBack int
}

// Overflows returns such deliveries, the unscoped one first and then the
// fullest. It tries the scopes of the rules in tried, on one file each, or else
// the work would be scopes times files. All rules come as [rulebook.Book.All] gives them.
func (p *Project) Overflows(all, tried []canon.Entry, listed *files.Listing) (found []Overflow) {
	const mostFiles = 20
	all = slices.DeleteFunc(slices.Clone(rulebook.NewestFirst(all)), canon.Entry.Waits)
	key := func(e canon.Entry) string { return strings.Join(e.Globs, "\n") }
	costs, scopes := map[string]int{}, map[string]*scope.Scope{}
	for _, rule := range all {
		costs[key(rule)] += rulebook.Cost(rule)
		if scopes[key(rule)] == nil {
			scopes[key(rule)] = listed.Compile(rule.Globs...)
		}
	}
	try := func(file string, tokens int) {
		fit := func(e canon.Entry) int { return scopes[key(e)].Specificity(file) }
		rules := slices.DeleteFunc(slices.Clone(all), func(e canon.Entry) bool {
			return (len(e.Globs) == 0) != (file == "") || file != "" && fit(e) < 0
		})
		slices.SortStableFunc(rules, func(a, b canon.Entry) int { return fit(b) - fit(a) })
		if _, held := rulebook.Fit(rules, rulebook.Budget); len(held) > 0 {
			found = append(found, Overflow{file, len(rules), tokens, len(held)})
		}
	}

	samples, seen := []string{}, map[string]bool{}
	for _, rule := range tried {
		if seen[key(rule)] || rule.Waits() {
			continue
		}
		seen[key(rule)] = true
		if len(rule.Globs) == 0 {
			try("", costs[""])
		} else if name := listed.First(rule.Globs...); name != "" {
			samples = append(samples, name)
		}
	}
	delete(costs, "")
	index := files.NewIndex(p.Root(), samples, p.store != nil && p.store.IgnoresCase())
	byFile := map[string]int{}
	for globs, tokens := range costs {
		for name := range index.Matches(strings.Split(globs, "\n")...) {
			byFile[name] += tokens
		}
	}
	fullest := slices.SortedFunc(maps.Keys(byFile), func(a, b string) int { return cmp.Or(byFile[b]-byFile[a], strings.Compare(a, b)) })
	for _, name := range fullest[:min(len(fullest), mostFiles)] {
		try(name, byFile[name])
	}
	return found
}
