package ops

import (
	"cmp"
	"context"
	"fmt"

	"stet/canon"
)

// An Undo reverses the new rules, edits and removals that a [Project] made.
type Undo struct{ steps []undoStep }

type undoStep struct {
	personal bool
	kind     canon.Kind
	undo     canon.Undo
}

// KeepUndo returns the one Undo that gathers this project's changes from now on.
func (p *Project) KeepUndo() *Undo {
	if p.undo == nil {
		p.undo = &Undo{}
	}
	return p.undo
}

// undoable runs a change that returns the ids of its entries, and keeps its reverse if that was asked for.
func (p *Project) undoable(tx *canon.Tx, kind canon.Kind, change func() ([]string, error)) error {
	kept := cmp.Or(p.parent, p).undo
	if kept == nil {
		_, err := change()
		return err
	}
	undo, err := tx.Undoable(kind, change)
	if err == nil {
		kept.steps = append(kept.steps, undoStep{p.personal, kind, undo})
	}
	return err
}

// TakeBack reverses changes, latest first. It stops at an entry that has changed again, and undo then holds what is left.
func (p *Project) TakeBack(ctx context.Context, undo *Undo) error {
	all := len(undo.steps)
	for len(undo.steps) > 0 {
		step := undo.steps[len(undo.steps)-1]
		owner, _, err := p.OwnerOf(nil, step.personal)
		if err != nil {
			return err
		}
		store, err := owner.Store()
		if err != nil {
			return err
		}
		err = owner.update(ctx, store, step.kind, func(tx *canon.Tx) error { return tx.TakeBack(step.undo) })
		if err != nil && len(undo.steps) < all {
			return fmt.Errorf("part of that change is undone; as for the rest, %w", err)
		} else if err != nil {
			return err
		}
		undo.steps = undo.steps[:len(undo.steps)-1]
	}
	return nil
}
