package rulebook

import (
	"slices"

	"stet/canon"
	"stet/internal/quotes"
)

// Quotes returns the person's words that stand in for a rule while their proposal
// waits, newest first: those for every file, and those whose scope covers one of names.
func (b *Book) Quotes(names []string) []quotes.Quote {
	return slices.DeleteFunc(b.AllQuotes(), func(q quotes.Quote) bool {
		covers, _ := b.project.Covers(q.Globs, names)
		return !covers && len(q.Globs) > 0
	})
}

// AllQuotes is [Book.Quotes], whatever their scope.
func (b *Book) AllQuotes() []quotes.Quote {
	return slices.DeleteFunc(quotes.Kept(b.project.StateDir()), func(q quotes.Quote) bool {
		status, err := b.project.Status(q.ID)
		return err != nil || status != canon.Pending
	})
}
