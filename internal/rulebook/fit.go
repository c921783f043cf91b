package rulebook

import (
	"cmp"
	"slices"

	"stet/canon"
	"stet/internal/agenttext"
)

// Budget is how many tokens of rules one delivery may hold.
const Budget = 1500

// Cost is what a rule takes of a budget.
func Cost(rule canon.Entry) int { return agenttext.Tokens(agenttext.Rule(rule)) + 1 }

// Fit divides rules, in the order of [Book.Select], into those that a delivery
// holds and those that it holds back. Both come in their written order.
//
// The unscoped rules have one budget and the scoped ones another, since they
// are delivered apart. Pinned rules are always sent, and are paid for first.
// The others are taken in order until one does not fit; a delivery is never empty.
func Fit(rules []canon.Entry, budget int) (sent, heldBack []canon.Entry) {
	var unscoped, scoped spending
	return fit(rules, budget, &unscoped, &scoped)
}

// FitTogether is [Fit] for one list with one budget, which goes to the unscoped rules first.
func FitTogether(rules []canon.Entry, budget int) (sent, heldBack []canon.Entry) {
	var shared spending
	return fit(slices.SortedStableFunc(slices.Values(rules), unscopedFirst), budget, &shared, &shared)
}

// spending is how much of one budget has been taken.
type spending struct {
	tokens  int
	anySent bool
}

func fit(rules []canon.Entry, budget int, unscoped, scoped *spending) (sent, heldBack []canon.Entry) {
	for _, pinned := range []bool{true, false} {
		for _, rule := range rules {
			if rule.Pinned != pinned {
				continue
			}
			account := scoped
			if len(rule.Globs) == 0 {
				account = unscoped
			}
			if account.tokens <= budget {
				account.tokens += Cost(rule)
			}
			if pinned || !account.anySent || account.tokens <= budget {
				sent = append(sent, rule)
				account.anySent = true
			} else {
				heldBack = append(heldBack, rule)
			}
		}
	}
	SortAsWritten(sent)
	SortAsWritten(heldBack)
	return sent, heldBack
}

// NewestFirst returns rules from [Book.All] in the order in which a budget is spent on equal scopes.
func NewestFirst(rules []canon.Entry) []canon.Entry {
	rules = slices.Clone(rules)
	slices.Reverse(rules)
	slices.SortStableFunc(rules, projectFirst)
	return rules
}

// SortAsWritten puts rules in the order in which they are shown: the unscoped
// ones first, and otherwise as they stand in their files.
func SortAsWritten(rules []canon.Entry) {
	slices.SortStableFunc(rules, func(a, b canon.Entry) int { return cmp.Or(unscopedFirst(a, b), projectFirst(a, b), a.Line-b.Line) })
}

func unscopedFirst(a, b canon.Entry) int { return min(len(a.Globs), 1) - min(len(b.Globs), 1) }

// projectFirst orders by source: the project, packs by name, then the person. A
// rule that is not stored yet has no origin, and is the project's.
func projectFirst(a, b canon.Entry) int {
	place := func(e canon.Entry) string {
		switch e.Origin {
		case canon.FromProject:
			return ""
		case canon.FromUser:
			return "~" // after any pack's name
		}
		return e.Origin
	}
	return cmp.Compare(place(a), place(b))
}
