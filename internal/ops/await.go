package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/safefile"
	"stet/internal/session"
	"stet/internal/watch"
)

// deletionTime is how long to wait for a deletion to finish, since half of one looks like damage.
const deletionTime = 200 * time.Millisecond

// Await returns how a question stands once it is settled, or once ctx ends,
// when it may still be pending. Call [Project.Heard] after passing it on.
func (p *Project) Await(ctx context.Context, w *watch.Watcher, id string) (canon.Outcome, error) {
	store, id, err := p.resolve(id)
	if err != nil {
		return canon.Outcome{}, err
	}
	out, err := store.Outcome(id)
	if err != nil || out.Status != canon.Pending || ctx.Err() != nil {
		return out, err
	}
	if unattended() {
		return out, cannotAwait(id)
	}
	_, _ = store.QueueDirs() // if they cannot be made, the watcher waits for them
	for {
		over := ctx.Err() != nil // read first, so that the last look comes after it
		state := store.StateDir()
		changed := w.Next(store.ItemDir(canon.Pending, ""), store.ItemDir(canon.Decided, ""), state)
		if out, err = store.Outcome(id); err != nil {
			time.Sleep(deletionTime)
			out, err = store.Outcome(id)
		}
		switch {
		case err != nil && !safefile.Exists(store.StateDir()):
			return out, fmt.Errorf("%s was deleted, and question %s with it", store.StateDir(), id)
		case errors.Is(err, canon.ErrNotFound):
			return out, fmt.Errorf("question %s was deleted without a verdict", id)
		case err != nil || out.Status != canon.Pending || over:
			return out, err
		case store.StateDir() != state: // git stashed the queue, or gave it back
			continue
		}
		var draftLapses <-chan time.Time
		if !out.DraftUntil.IsZero() {
			draftLapses = time.After(time.Until(out.DraftUntil))
		}
		select {
		case <-changed:
		case <-draftLapses:
		case <-ctx.Done():
		}
	}
}

// Verdict returns an outcome with all that an agent is told of it.
func (p *Project) Verdict(out canon.Outcome) agenttext.Verdict {
	return agenttext.VerdictOf(p.store, out, p.Typing())
}

// Heard records that an agent has been handed an outcome, so that later sessions are spared it.
func (p *Project) Heard(out canon.Outcome) {
	if p.store == nil {
		return
	}
	// If the outcome has changed since, as by an undo, agents still need to hear of it.
	if now, err := p.store.Outcome(out.ID); err == nil && now == out && out.Status != canon.Pending {
		session.MarkHeard(p.store.StateDir(), out.ID)
	}
}

// Unheard returns the verdicts that no agent has been handed, newest first.
func (p *Project) Unheard() []canon.Outcome {
	if p.store == nil {
		return nil
	}
	var verdicts []canon.Outcome
	for _, news := range slices.Backward(session.AllNews(p.store.StateDir())) {
		if news.Heard {
			continue
		}
		if out, err := p.store.Outcome(news.ID); err == nil && out.Status == canon.Decided {
			verdicts = append(verdicts, out)
		}
	}
	return verdicts
}
