package judge

import (
	"crypto/rand"
	"net/http"
	"slices"
	"sync"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/plain"
)

// A history is the changes made on the canon screen that can be undone. It lasts as long as the judge runs.
type history struct {
	mu      sync.Mutex
	changes []pastChange // newest first
}

type pastChange struct {
	ID   string `json:"id"`
	What string `json:"what"` // such as "Removed rule 3"
	Text string `json:"text"` // the text of the first entry changed
	undo *ops.Undo
}

func (h *history) list() []pastChange {
	h.mu.Lock()
	defer h.mu.Unlock()
	return append([]pastChange{}, h.changes...)
}

// recordChange adds what a call did to the history, so that it can be undone, and returns the call's reply.
func (s *server) recordChange(c *call, verb string, kind canon.Kind, entries ...canon.Entry) map[string]any {
	what := verb + " " + plain.Count(len(entries), string(kind))
	if len(entries) == 1 {
		what = verb + " " + string(kind) + " " + entries[0].Ref()
	}
	change := pastChange{rand.Text(), what, plain.Clip(entries[0].Text, 120), c.project.KeepUndo()}
	s.history.mu.Lock()
	defer s.history.mu.Unlock()
	s.history.changes = slices.Insert(s.history.changes, 0, change)
	return map[string]any{"change": change, "warnings": c.warnings}
}

// restore undoes a change.
func (s *server) restore(c *call) (any, error) {
	var in struct{ Change string }
	if err := c.read(&in); err != nil {
		return nil, err
	}
	h := &s.history
	h.mu.Lock()
	defer h.mu.Unlock()
	i := slices.IndexFunc(h.changes, func(change pastChange) bool { return change.ID == in.Change })
	if i < 0 {
		return nil, statusError{http.StatusNotFound, "that change is already undone, or was made before the judge last started"}
	}
	if err := c.project.TakeBack(c.Context(), h.changes[i].undo); err != nil {
		return nil, err
	}
	h.changes = slices.Delete(h.changes, i, i+1)
	return map[string]any{"warnings": c.warnings}, nil
}
