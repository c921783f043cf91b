package agenttext

import (
	"slices"
	"unicode/utf8"

	"stet/canon"
	"stet/internal/session"
)

// Rank returns rules, which come most specific first and then newest, in the
// order in which a budget is spent. If they do not all fit, the first few keep
// their places, so that a new rule gets its chance, and the rest go by their use.
func Rank(rules []canon.Entry, budget int, usage map[string]session.Use) []canon.Entry {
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

// Tokens estimates what text costs a model. It errs high: prose runs nearer
// four characters a token, while punctuation and other scripts cost more.
func Tokens(text string) int {
	twelfths := 0
	for _, r := range text {
		switch {
		case r >= 0x2e80: // CJK and emoji
			twelfths += 14
		case r >= utf8.RuneSelf:
			twelfths += 7
		case r == ' ' || r|0x20 >= 'a' && r|0x20 <= 'z':
			twelfths += 3
		default:
			twelfths += 9
		}
	}
	return (twelfths + 11) / 12
}

// Fit returns how many of rules, taken in order, fit in a budget of tokens.
// The first always does.
func Fit(rules []canon.Entry, budget int) int {
	for i, e := range rules {
		if budget -= Tokens(Rule(e)) + 1; budget < 0 {
			return max(i, 1)
		}
	}
	return len(rules)
}
