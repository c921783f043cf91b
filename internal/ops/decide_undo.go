package ops

import (
	"context"
	"errors"
	"fmt"

	"stet/canon"
)

// ErrNoVerdict reports that there is no latest verdict for [Project.UndoAs] to take back.
var ErrNoVerdict = errors.New("there is no verdict to undo")

// An Undone is a question that was moved one step back.
type Undone struct {
	ID     string
	Status canon.Status // where it is now: pending or discarded
	Rule   *canon.Entry // that went with the verdict, if any
	Kept   *canon.Entry // that stays, since it was edited after the verdict
}

// UndoOptions hold what a person knew and chose when they asked for an undo.
type UndoOptions struct {
	// Unchanged, if set, is as for [Project.UndoIf].
	Unchanged func(*canon.Item) bool
	// Remove is the [canon.Entry.FullRevision] of an edited rule that they agreed to lose.
	Remove string
}

// UndoIf is [Project.UndoAs] for a person who was looking at the question. Under
// the lock, unchanged is given it, or nil if it is damaged, and says whether it
// is as they saw it. Otherwise undoing from two places would reopen, then discard.
func (p *Project) UndoIf(ctx context.Context, id string, unchanged func(*canon.Item) bool) (Undone, error) {
	return p.UndoAs(ctx, id, UndoOptions{Unchanged: unchanged})
}

// EditedRule returns the verdict that an undo would take back and its rule, if
// that has been edited since. Otherwise both are nil; the undo itself reports any fault.
func (p *Project) EditedRule(id string) (*canon.Item, *canon.Entry) {
	store, id, err := p.resolve(id)
	if err != nil {
		return nil, nil
	}
	if id == "" {
		if decided, _, _ := store.Items(canon.Decided); len(decided) > 0 {
			id = decided[len(decided)-1].ID
		}
	}
	if it, status, err := store.Item(id); err == nil && status == canon.Decided {
		if rule, _ := store.EditedRule(it); rule != nil {
			return it, rule
		}
	}
	return nil, nil
}

// UndoAs reopens a decided question and removes its rule, or discards an open
// or a damaged one. With no id it takes back the latest verdict. A rule that
// was edited after its verdict stays, unless as.Remove names its revision.
func (p *Project) UndoAs(ctx context.Context, id string, as UndoOptions) (u Undone, err error) {
	store, id, err := p.resolve(id)
	if err != nil {
		return u, err
	}
	err = store.Update(ctx, func(tx *canon.Tx) error {
		if id == "" {
			if id, err = p.latestVerdict(); err != nil {
				// A killed undo may have taken the last verdict and left its sync undone.
				done := p.syncAfterChange(store)
				done(false)
				return err
			}
		}
		it, status, err := store.Item(id)
		home := store
		if it != nil {
			home = store.CheckoutOf(it)
		}
		done := p.syncAfterChange(home)
		switch {
		case status != "" && as.Unchanged != nil && !as.Unchanged(it):
			err = fmt.Errorf("that question changed while you looked at it: %w", canon.ErrWrongStatus)
		case status == canon.Discarded:
			err = fmt.Errorf("%s %s is already discarded", it.Noun(), id)
		case status == canon.Pending, status == canon.Decided && err != nil:
			u = Undone{ID: id, Status: canon.Discarded}
			err = tx.Discard(id)
		case err == nil:
			u, err = reopen(store, tx, it, as.Remove)
		}
		done(err == nil && it != nil && !it.Personal && (u.Rule != nil || it.RuleID != ""))
		return err
	})
	return u, err
}

// reopen takes back a verdict. Its rule, if edited since, goes only if it has the revision given.
func reopen(store *canon.Store, tx *canon.Tx, it *canon.Item, remove string) (Undone, error) {
	u := Undone{ID: it.ID, Status: canon.Pending}
	edited, err := store.EditedRule(it)
	if edited != nil && edited.FullRevision() != remove {
		u.Kept = edited
		err = tx.Disown(it.ID)
	}
	if err == nil {
		u.Rule, err = tx.Reopen(it.ID)
	}
	return u, err
}

func (p *Project) latestVerdict() (id string, err error) {
	decided, broken, err := p.store.Items(canon.Decided)
	for _, b := range broken {
		p.warnf("passing over the decided question %s, which is damaged: %s", b.ID, b.Error)
	}
	switch {
	case err != nil:
		return "", err
	case len(decided) == 0:
		return "", ErrNoVerdict
	}
	return decided[len(decided)-1].ID, nil
}
