package hookcore

import (
	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/quotes"
	"stet/internal/session"
)

// recordAnswers records what the person answered in the client's own question tool.
func (h *handler) recordAnswers() {
	for _, q := range h.ev.Questions {
		if p := h.work.home(); p != nil && q.Answer != "" {
			h.out.onceSent(func() { _ = quotes.LogAnswer(p.StateDir(), h.ev.Session, q.Text, q.Answer) })
		}
	}
}

// recallAnswers holds a question that the person has answered before, once, and
// gives the agent that answer. It reports whether it did.
func (h *handler) recallAnswers() bool {
	var lines []string
	for _, q := range h.ev.Questions {
		p := h.work.home()
		if p == nil {
			return false
		}
		earlier, found := quotes.EarlierAnswer(p.StateDir(), q.Text)
		key := session.Digest(earlier.Question)
		// A hold that cannot be remembered would be repeated for ever.
		if found && !p.state.AnswersRecalled[key] && p.state.Writable() == nil {
			p.state.AnswersRecalled[key] = true
			earlier.Text = plain.Clip(earlier.Text, 1000)
			lines = append(lines, agenttext.Quote(earlier))
		}
	}
	if len(lines) == 0 {
		return false
	}
	h.out.deny = true
	h.out.list("stet: nothing was asked yet, because the person has answered this before:", lines)
	h.out.add("If that settles it, go on. If you still need to ask, repeat the call.")
	return true
}
