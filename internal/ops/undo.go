package ops

import (
	"context"
	"errors"
	"fmt"

	"stet/canon"
)

// ErrNoVerdict reports that there is no latest verdict for [Project.Undo] to take back.
var ErrNoVerdict = errors.New("there is no verdict to undo")

// An Undone is a question that was moved one step back.
type Undone struct {
	ID     string
	Status canon.Status // where it is now: pending or discarded
	Rule   *canon.Entry // that went with the verdict, if any
}

// Undo reopens a decided question and removes its rule, or discards an open
// or a damaged one. With no id it takes back the latest verdict.
func (p *Project) Undo(ctx context.Context, id string) (Undone, error) {
	return p.UndoIf(ctx, id, func(*canon.Item) bool { return true })
}

// UndoIf is [Project.Undo] for a person who was looking at the question. Under
// the lock, unchanged is given it, or nil if it is damaged, and says whether it
// is as they saw it. Otherwise undoing from two places would reopen, then discard.
func (p *Project) UndoIf(ctx context.Context, id string, unchanged func(*canon.Item) bool) (u Undone, err error) {
	store, id, err := p.resolve(id)
	if err != nil {
		return u, err
	}
	err = store.Update(ctx, func(tx *canon.Tx) error {
		if id == "" {
			if id, err = p.latestVerdict(); err != nil {
				p.expectChange(store)(false) // the last verdict may have gone with a killed undo
				return err
			}
		}
		it, status, err := store.Item(id)
		home := store
		if it != nil {
			home = store.CheckoutOf(it)
		}
		done := p.expectChange(home)
		switch {
		case status != "" && !unchanged(it):
			err = fmt.Errorf("that question changed while you looked at it: %w", canon.ErrWrongStatus)
		case status == canon.Discarded:
			err = fmt.Errorf("%s %s is already discarded", it.Noun(), id)
		case status == canon.Pending, status == canon.Decided && err != nil:
			u, err = Undone{ID: id, Status: canon.Discarded}, tx.Discard(id)
		case err == nil:
			u = Undone{ID: id, Status: canon.Pending}
			u.Rule, err = tx.Reopen(id)
		}
		done(err == nil && it != nil && !it.Personal && (u.Rule != nil || it.RuleID != ""))
		return err
	})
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
