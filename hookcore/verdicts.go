package hookcore

import (
	"slices"
	"strconv"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/journal"
	"stet/internal/plain"
)

const verdictsPerDelivery = 5

// sendVerdicts tells the context what became of questions since it began. A
// main agent also gets the verdicts that no agent has heard, since whoever
// asked may be gone.
func (t *turn) sendVerdicts(p *project) {
	since, _ := strconv.ParseInt(p.told.Kept(keySince), 10, 64)
	var due []journal.News
	var lines []string
	for _, n := range slices.Backward(journal.Recent(p.StateDir())) {
		earlier := p.told.Get(keyNews + n.ID)
		live := n.At.UnixNano() >= since
		switch status := canon.Status(n.Status); {
		case earlier == n.Stamp():
			continue
		case status == canon.Pending && !live, status == canon.Discarded && !live:
			continue
		case !live && (n.Heard || t.agent != ""):
			continue
		}
		// News is left just before the move, and a draft is not final.
		outcome, err := p.Outcome(n.ID)
		if err != nil || string(outcome.Status) != n.Status || !outcome.DraftUntil.IsZero() {
			continue
		}
		line := agenttext.Outcome(outcome)
		if outcome.Status == canon.Pending {
			line = "The verdict on " + n.ID + " was undone, so do not rely on it. " + line
		}
		due, lines = append(due, n), append(lines, "- "+line)
	}

	told := t.message.list("stet: from the person:", lines[:min(len(lines), verdictsPerDelivery)])
	var rest []string
	for i, n := range due {
		if i >= told {
			rest = append(rest, n.ID)
			continue
		}
		p.told.Set(keyNews+n.ID, n.Stamp())
		if t.agent == "" {
			t.onCommit = append(t.onCommit, func() { journal.MarkHeard(p.StateDir(), n.ID) })
		}
	}
	if len(rest) > 0 {
		t.message.add("stet: " + plain.Count(len(rest), "more verdict") + " will follow (" +
			plain.Clip(strings.Join(rest, ", "), 200) + "); read one now with: stet await ID")
	}
}
