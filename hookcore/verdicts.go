package hookcore

import (
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/client"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/session"
)

const verdictsPerDelivery = 5

// verdicts tells a context what became of questions.
type verdicts struct {
	ev     *client.Event
	out    *reply
	sentTo []*session.State // in this reply
}

// send tells the context what became of questions since it began, its
// own first. A main agent also gets the verdicts that no agent has heard, since
// whoever asked may be gone.
func (v *verdicts) send(p *project) {
	if slices.Contains(v.sentTo, p.state) {
		return
	}
	v.sentTo = append(v.sentTo, p.state)
	news := session.AllNews(p.StateDir())
	slices.Reverse(news)
	others := func(n session.News) bool { return !p.state.Questions[n.ID] }
	own := slices.DeleteFunc(slices.Clone(news), others)
	news = slices.Concat(own, slices.DeleteFunc(news, func(n session.News) bool { return !others(n) }))

	var due []session.News
	var outcomes []agenttext.Verdict
	quoted := map[string]bool{} // two verdicts can share a rule
	var lines []string
	for _, n := range news {
		concerns := n.At.UnixNano() >= p.state.Began || v.ev.Agent == "" && (!others(n) || !n.Heard && n.Status == string(canon.Decided))
		if !concerns || p.state.News[n.ID] == n.Stamp() {
			continue
		}
		// News is left just before the move, and a draft is not final.
		out, err := p.Outcome(n.ID)
		if err != nil || string(out.Status) != n.Status || !out.DraftUntil.IsZero() {
			continue
		}
		verdict := agenttext.VerdictOf(p.Store, out, p.typing())
		hasRule := false
		if rule := verdict.Entry; rule != nil {
			hasRule = p.has(*rule) || quoted[rule.ID]
			quoted[rule.ID] = true
		}
		line, had := verdict.Line(hasRule), p.state.Verdicts[n.ID]
		if out.Status == canon.Pending {
			line = "The verdict on " + n.ID + " was undone, so do not rely on it. " + line
		} else if had != "" && had != n.Stamp() {
			line = "The earlier verdict on " + n.ID + " was undone, so do not rely on it. " + line
		}
		due = append(due, n)
		outcomes = append(outcomes, verdict)
		lines = append(lines, "- "+line)
	}

	sent := v.out.list("stet: from the person:", lines[:min(len(lines), verdictsPerDelivery)])
	var rest []string
	for i, n := range due {
		if i < sent {
			v.recordOutcome(p, outcomes[i].Outcome, n)
			if rule := outcomes[i].Entry; rule != nil {
				p.markDelivered(*rule, rulebook.Cost(*rule))
			}
		} else {
			rest = append(rest, n.ID)
		}
	}
	if len(rest) > 0 {
		v.out.add("stet: " + plain.Count(len(rest), "more verdict") + " will follow (" +
			plain.Clip(strings.Join(rest, ", "), 200) + "); read one now with: stet await ID")
	}
}

// recordOutcome notes that the context has an outcome.
func (v *verdicts) recordOutcome(p *project, out canon.Outcome, n session.News) {
	p.state.News[out.ID], p.state.LastNews[out.ID] = n.Stamp(), n.Stamp()
	if v.ev.Agent == "" {
		v.out.onceSent(func() { session.MarkHeard(p.StateDir(), out.ID) })
	}
	if out.Status != canon.Decided {
		delete(p.state.Verdicts, out.ID)
		return
	}
	p.state.Verdicts[out.ID] = n.Stamp()
}
