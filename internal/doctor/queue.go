package doctor

import (
	"context"
	"time"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
)

const (
	day         = 24 * time.Hour
	maxClaimAge = 7 * day
)

// checkQueue finds damaged items, and questions that have claimed their paths for a week or more.
func checkQueue(_ context.Context, x *exam) {
	for _, status := range []canon.Status{canon.Pending, canon.Decided} {
		items, broken, err := x.store.Items(status)
		if err != nil {
			x.add(Problem{Kind: "damaged-item", Fix: "ls -ld " + plain.ShellWord(x.store.ItemDir(status, ""))}, "%v", err)
		}
		for _, b := range broken {
			x.add(Problem{Kind: "damaged-item", ID: b.ID, Fix: undoCommand(b.ID)}, "the %s question %s is damaged: %s", status, agenttext.Inert(b.ID), agenttext.Inert(b.Error))
		}
		for _, it := range items {
			asked, err := time.Parse(time.RFC3339, it.Created)
			if age := time.Since(asked); err == nil && age >= maxClaimAge && status == canon.Pending && it.Proposal == nil && len(it.Globs) > 0 {
				x.add(Problem{Kind: "old-claim", ID: it.ID, Fix: undoCommand(it.ID)},
					"question %s (%s) has kept agents from writing %s for %s; answer it with stet decide %[1]s, or discard it",
					it.ID, quote(it.Question, 80), agenttext.Globs(it.Globs), plain.Count(int(age/day), "day"))
			}
		}
	}
}

func undoCommand(id string) string {
	if id != "" && id[0] == '-' {
		return "stet undo -- " + plain.ShellWord(id)
	}
	return "stet undo " + plain.ShellWord(id)
}
