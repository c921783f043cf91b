package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"stet/internal/plain"
)

// ErrNoHistory reports that there is no conversation to read.
var ErrNoHistory = errors.New("no conversations found")

// ErrFormatMoved reports files in which nothing reads as typed by a person.
var ErrFormatMoved = errors.New("no typed turn was found, so the format has probably moved")

// A FileSummary says what was found in a file. The store of moments keeps it as JSON.
type FileSummary struct {
	File
	Assistant string // "" if none recognised it
	Typed     int    // how many turns were typed
	Subagent  bool   `json:"Aside"` // a subagent held the conversation, not a person
}

// CheckFormat returns [ErrNoHistory] if there are no files, and [ErrFormatMoved] if they hold no typed
// turn. It only warns if that is true of one assistant's files, or of its latest ten.
func CheckFormat(summaries []FileSummary, warn func(string)) error {
	summaries = slices.DeleteFunc(slices.Clone(summaries), func(y FileSummary) bool { return y.Subagent || y.Size == 0 })
	hasTyped := func(y FileSummary) bool { return y.Typed > 0 }
	if len(summaries) == 0 {
		return ErrNoHistory
	} else if !slices.ContainsFunc(summaries, hasTyped) {
		return fmt.Errorf("in %s, %w", plain.Count(len(summaries), "file"), ErrFormatMoved)
	}
	const suspicious = 10 // a few conversations of nothing but slash commands are ordinary
	slices.SortStableFunc(summaries, func(a, b FileSummary) int { return cmp.Compare(b.Modified, a.Modified) })
	for _, a := range Assistants() {
		own := slices.DeleteFunc(slices.Clone(summaries), func(y FileSummary) bool { return cmp.Or(y.Assistant, y.Owner) != a.Name })
		if untyped := slices.IndexFunc(own, hasTyped); untyped < 0 && len(own) > 0 {
			warn(fmt.Sprintf("in %s of %s, %v", plain.Count(len(own), "file"), a.Title, ErrFormatMoved))
		} else if untyped >= suspicious {
			warn(fmt.Sprintf("in the latest %d files of %s, %v", untyped, a.Title, ErrFormatMoved))
		}
	}
	return nil
}
