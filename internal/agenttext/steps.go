package agenttext

import (
	"strings"

	"stet/canon"
	"stet/internal/plain"
)

// steps follows a rule with what its steps demand, which its words may not say.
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
