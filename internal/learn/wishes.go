package learn

import (
	"slices"

	"stet/canon"
	"stet/internal/learn/history"
	"stet/internal/learn/mirror"
	"stet/internal/learn/sift"
	"stet/internal/ops"
	"stet/internal/session"
)

// A Wish is one that the person has repeated.
type Wish = mirror.Wish

// A wish is a [Wish] as it is stored.
type wish struct {
	Wish
	Key string // stays while its first wording does
}

func repeatedWishes(turns []history.Turn, found []sift.Wish) (wishes []wish) {
	for _, w := range mirror.Repeated(turns, found) {
		wishes = append(wishes, wish{w, "wish " + session.Digest(w.Wordings[0])})
	}
	return wishes
}

// isCategory reports whether one of the wish's wordings is among a category's quotes.
func (w wish) isCategory(c *category) bool {
	return slices.ContainsFunc(w.Wordings, func(said string) bool {
		return slices.ContainsFunc(c.Quotes, func(quote string) bool { return isQuoteOf(quote, said) })
	})
}

// MarkCovered sets the Rule of each wish that a rule of the project, or of the person, covers.
func MarkCovered(p *ops.Project, wishes []Wish) {
	existing, _ := readExisting(p) // what cannot be read covers nothing
	for i, w := range wishes {
		wishes[i].Rule = existing.ruleFor(w)
	}
}

// ruleFor returns the number of a rule that has a wish's words, or was made from a proposal that quoted it.
func (existing existingRules) ruleFor(w Wish) string {
	for _, rule := range existing.rules {
		made := slices.IndexFunc(existing.settled, func(it *canon.Item) bool { return it.RuleID == rule.ID })
		if slices.ContainsFunc(w.Wordings, func(said string) bool {
			return alike(rule.Text, said) || made >= 0 && slices.ContainsFunc(existing.settled[made].Proposal.Evidence, func(e canon.Evidence) bool { return isQuoteOf(e.Quote, said) })
		}) {
			return rule.Ref()
		}
	}
	return ""
}

// coverWishes returns the repeated wishes, each with the rule of this project that covers it. The
// profile serves every project, so the ledger remembers which wishes each project covers.
func (r *run) coverWishes(ledger *ledger, existing existingRules) []Wish {
	wishes, covered := []Wish{}, []string{}
	for _, w := range r.state.Wishes {
		w.Rule = existing.ruleFor(w.Wish)
		if w.Rule != "" {
			covered = append(covered, w.Key)
		}
		wishes = append(wishes, w.Wish)
	}
	if ledger.Covered == nil {
		ledger.Covered = map[string][]string{}
	}
	ledger.Covered[r.Project.Root()] = covered
	return wishes
}

func (b *ledger) covers(key string) bool {
	for _, keys := range b.Covered {
		if slices.Contains(keys, key) {
			return true
		}
	}
	return false
}
