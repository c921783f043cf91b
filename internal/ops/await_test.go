package ops_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/question"
	"stet/internal/watch"
)

// drafted returns a project whose question "which" has a verdict that is still being worded.
func drafted(t *testing.T) (*ops.Project, *canon.Store) {
	t.Helper()
	dir := t.TempDir()
	store, _, err := canon.Init(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	p, err := ops.Open(dir, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Ask(t.Context(), question.Request{Question: "Which?", Options: []string{"Save", "OK"}}); err != nil {
		t.Fatal(err)
	}
	err = store.Update(t.Context(), func(tx *canon.Tx) error {
		_, _, err := tx.Decide("which", canon.Verdict{Choice: "A", Because: "a verb", Wording: canon.Wording{Text: "first draft"}, Draft: true})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return p, store
}

func awaitRule(t *testing.T, p *ops.Project, want string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var w watch.Watcher
	defer w.Close()
	if out, err := p.Await(ctx, &w, "which"); err != nil || out.Rule != want || ctx.Err() != nil {
		t.Errorf("got %+v, %v (%v); want the rule %q", out, err, ctx.Err(), want)
	}
}

func TestAwaitGivesTheFinalWording(t *testing.T) {
	p, store := drafted(t)
	if news := p.Unheard(); len(news) != 0 {
		t.Errorf("a draft is news: %+v", news)
	}
	settled := make(chan error)
	time.AfterFunc(100*time.Millisecond, func() {
		settled <- store.Update(t.Context(), func(tx *canon.Tx) error {
			_, err := tx.Settle("which", &canon.Wording{Text: "final wording"})
			return err
		})
	})
	awaitRule(t, p, "final wording")
	if err := <-settled; err != nil {
		t.Fatal(err)
	}
}

func TestAwaitOutlastsAnAbandonedDraft(t *testing.T) {
	p, store := drafted(t)
	leases, _ := filepath.Glob(store.ItemDir(canon.Decided, ".*"))
	nearlyOver := time.Now().Add(time.Second/2 - canon.DraftLease)
	if len(leases) != 1 || os.Chtimes(leases[0], nearlyOver, nearlyOver) != nil {
		t.Fatalf("cannot age the lease among %v", leases)
	}
	awaitRule(t, p, "first draft")
}
