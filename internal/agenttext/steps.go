package agenttext

import (
	"strings"

	"stet/canon"
	"stet/internal/plain"
)

// steps returns the text that follows a rule to say what its steps demand,
// since the rule's own words may not say it.
func steps(e canon.Entry) (text string) {
	if e.Protect {
		text += " (protected)"
	}
	if len(e.With) > 0 {
		text += " (changes with " + Globs(e.With) + ")"
	}
	if e.Needs == "" {
		return text + before(e)
	}
	waiting := e.Commands()
	if len(waiting) < len(e.On) {
		waiting = append(waiting, "the turn ends")
	}
	return text + " (after a change, " + Inert(plain.Clip(e.Needs, 200)) + " must succeed before " + Inert(plain.Clip(strings.Join(waiting, " or "), 200)) + ")"
}
