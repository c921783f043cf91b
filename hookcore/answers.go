package hookcore

import (
	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/quotes"
	"stet/internal/session"
)

// keepAnswers records what the person answered in the client's own question tool.
func (t *turn) keepAnswers() {
	for _, q := range t.ev.Questions {
		if p := t.work.home(); p != nil && q.Answer != "" {
			t.out.onceSent(func() { _ = quotes.LogAnswer(p.StateDir(), t.ev.Session, q.Text, q.Answer) })
		}
	}
}

// recallAnswers holds a question that the person has answered before, once, and
// gives the agent that answer. It reports whether it did.
func (t *turn) recallAnswers() bool {
	var lines []string
	for _, q := range t.ev.Questions {
		p := t.work.home()
		if p == nil {
			return false
		}
		earlier, found := quotes.EarlierAnswer(p.StateDir(), q.Text)
		key := session.Digest(earlier.Question)
		// A hold that cannot be remembered would be repeated for ever.
		if found && !p.state.Recalled[key] && p.state.Writable() == nil {
			p.state.Recalled[key] = true
			earlier.Text = plain.Clip(earlier.Text, 1000)
			lines = append(lines, agenttext.Quote(earlier))
		}
	}
	if len(lines) == 0 {
		return false
	}
	t.out.deny = true
	t.out.list("stet: nothing was asked yet, because the person has answered this before:", lines)
	t.out.add("If that settles it, go on. If you still need to ask, repeat the call.")
	return true
}
