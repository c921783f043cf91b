package agenttext

import (
	"slices"

	"stet/canon"
	"stet/internal/journal"
)

// Rank returns rules, which come most specific first and then newest, in the
// order in which a budget is spent. If they do not all fit, the first few keep
// their places, so that a new rule gets its chance, and the rest go by their use.
func Rank(rules []canon.Entry, budget int, usage map[string]journal.Use) []canon.Entry {
	const keepPlace, denialWorth = 5, 4
	fit := Fit(rules, budget)
	if fit == len(rules) {
		return rules
	}
	merit := func(e canon.Entry) int { return usage[e.ID].Delivered + denialWorth*usage[e.ID].Denied }
	rules = slices.Clone(rules)
	slices.SortStableFunc(rules[min(keepPlace, fit/2):], func(a, b canon.Entry) int { return merit(b) - merit(a) })
	return rules
}
