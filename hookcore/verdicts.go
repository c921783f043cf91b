package hookcore

import (
	"slices"
	"strconv"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/session"
)

const verdictsPerDelivery = 5

// catchUp adds to any reply that can carry them the verdicts and the
// withdrawals that the context has yet to hear of.
func (t *turn) catchUp() {
	switch t.kind {
	case sessionStart:
		if t.start != compacted {
			t.endWaker()
		}
		return
	case userPrompt:
		t.endWaker()
	case preTool:
		for _, p := range t.projects {
			t.noteDenial(p)
		}
		// The person's dialog is no place for news, and a wait brings its own.
		if len(t.projects) == 0 || !t.deny && (t.ask != "" || t.asks()) {
			return
		}
	case postTool, toolFailed, batchEnd:
	default:
		return
	}
	asked := t.kind != preTool && t.asks()
	for i, p := range t.journals() {
		if asked {
			t.noteAsked(p)
		}
		// Calls overlap, and would each say it. The end of their batch comes once, and as soon.
		if !t.heard() || t.kind != userPrompt && t.kind != batchEnd && t.batches && !t.late && p.told.Kept(keyBatched) != "" {
			continue
		}
		if i == 0 || p.told == t.projects[0].told || len(p.told.AllKept(keyStake)) > 0 {
			t.sendVerdicts(p)
		}
		t.sendWithdrawals(p)
	}
}

// sendVerdicts tells the context what became of questions since it began, its
// own first. A main agent also gets the verdicts that no agent has heard, since
// whoever asked may be gone.
func (t *turn) sendVerdicts(p *project) {
	if slices.Contains(t.caughtUp, p.told) {
		return
	}
	t.caughtUp = append(t.caughtUp, p.told)
	news := session.Recent(p.StateDir())
	slices.Reverse(news)
	stake := func(n session.News) int { return len(p.told.Kept(keyStake + n.ID)) }
	slices.SortStableFunc(news, func(a, b session.News) int { return stake(b) - stake(a) })

	since, _ := strconv.ParseInt(p.told.Kept(keySince), 10, 64)
	var due []session.News
	var outcomes []canon.Outcome
	var lines []string
	for _, n := range news {
		concerns := n.At.UnixNano() >= since || t.agent == "" && (stake(n) > 0 || !n.Heard && n.Status == string(canon.Decided))
		if !concerns || p.told.Get(keyNews+n.ID) == n.Stamp() {
			continue
		}
		// News is left just before the move, and a draft is not final.
		out, err := p.Outcome(n.ID)
		if err != nil || string(out.Status) != n.Status || !out.DraftUntil.IsZero() {
			continue
		}
		line, had := agenttext.Outcome(out), p.told.Kept(keyVerdict+n.ID)
		if out.Status == canon.Pending {
			line = "The verdict on " + n.ID + " was undone, so do not rely on it. " + line
		} else if had != "" && had != n.Stamp() {
			line = "The earlier verdict on " + n.ID + " was undone, so do not rely on it. " + line
		}
		due, outcomes, lines = append(due, n), append(outcomes, out), append(lines, "- "+line)
	}

	told := t.message.list("stet: from the person:", lines[:min(len(lines), verdictsPerDelivery)])
	var rest []string
	for i, n := range due {
		if i < told {
			t.recordOutcome(p, outcomes[i], n)
		} else {
			rest = append(rest, n.ID)
		}
	}
	if len(rest) > 0 {
		t.message.add("stet: " + plain.Count(len(rest), "more verdict") + " will follow (" +
			plain.Clip(strings.Join(rest, ", "), 200) + "); read one now with: stet await ID")
	}
}

// recordOutcome notes that the context has an outcome, and the rule quoted in it.
func (t *turn) recordOutcome(p *project, out canon.Outcome, n session.News) {
	p.told.Set(keyNews+out.ID, n.Stamp())
	if t.agent == "" {
		t.onCommit = append(t.onCommit, func() { session.MarkHeard(p.StateDir(), out.ID) })
	}
	if out.Status != canon.Decided {
		p.told.Keep(keyVerdict+out.ID, "")
		return
	}
	p.told.Keep(keyVerdict+out.ID, n.Stamp())
	if it, _, err := p.Item(out.ID); err == nil && out.Rule != "" && p.CheckoutOf(it).Dir() == p.Dir() {
		if rule, _ := p.RuleOf(it); rule != nil {
			p.told.Keep(keyQuoted+rule.ID, ruleLabel(*rule))
		}
	}
}
