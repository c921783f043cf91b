package ops

import (
	"context"
	"errors"
	"slices"

	"stet/canon"
)

// A Seen names an entry as a person saw it, so that a change made from an old view cannot overwrite someone's edit.
type Seen struct {
	ID       string // a personal rule's is qualified, as its number is
	Revision string
}

// A ChangedError says that an entry is no longer as the person saw it.
type ChangedError struct{ Now canon.Entry }

func (e ChangedError) Error() string {
	return "it was changed somewhere else, and now reads: " + e.Now.Text
}

// Unwrap returns [canon.ErrWrongStatus].
func (ChangedError) Unwrap() error { return canon.ErrWrongStatus }

// findAsSeen finds an entry to edit, which must still have the revision if one is given. The caller holds the lock.
func findAsSeen(store *canon.Store, kind canon.Kind, ref string, revision *string) (canon.Entry, error) {
	if revision == nil {
		return store.Find(kind, ref)
	}
	found, err := findAllAsSeen(store, kind, []Seen{{ref, *revision}}, true)
	if err != nil {
		return canon.Entry{}, err
	}
	return found[0], nil
}

// findAllAsSeen finds the version of each entry that was seen. An edit would drop any other, so toEdit refuses where there is one.
func findAllAsSeen(store *canon.Store, kind canon.Kind, seen []Seen, toEdit bool) (found []canon.Entry, err error) {
	all, err := store.Entries(kind)
	if err != nil {
		return nil, err
	}
	byID := map[string][]canon.Entry{}
	for _, e := range all.Entries {
		byID[e.ID] = append(byID[e.ID], e)
	}
	for _, s := range seen {
		versions := byID[s.ID]
		if len(versions) == 0 { // it is named by its number, or is gone
			e, err := store.Find(kind, s.ID)
			if err != nil {
				return nil, err
			}
			versions = byID[e.ID]
		}
		i := slices.IndexFunc(versions, func(e canon.Entry) bool { return e.FullRevision() == s.Revision })
		switch {
		case len(versions) == 0:
			return nil, canon.ErrNotFound
		case i < 0:
			return nil, ChangedError{versions[0]}
		case toEdit && len(versions) > 1:
			return nil, refusef("a merge left %d versions of %s %s; remove the wrong one first", len(versions), kind, versions[0].Ref())
		}
		found = append(found, versions[i])
	}
	return found, nil
}

// changeSeen runs fn on the project's entries among those seen, then on the
// personal ones, each under its lock. If the second fails, the first is taken back.
func (p *Project) changeSeen(ctx context.Context, kind canon.Kind, seen []Seen, toEdit bool, fn func(*canon.Tx, []canon.Entry) error) (all []canon.Entry, err error) {
	if len(seen) == 0 {
		return nil, refusef("no %s is named", kind)
	}
	var batches [2]struct {
		owner *Project
		seen  []Seen
	}
	for _, s := range seen {
		owner, ids, err := p.OwnerOf([]string{s.ID}, false)
		if err != nil {
			return nil, err
		}
		batch := &batches[0]
		if owner.personal {
			batch = &batches[1]
		}
		batch.owner = owner
		batch.seen = append(batch.seen, Seen{ids[0], s.Revision})
	}
	undo := p.KeepUndo()
	for _, batch := range batches {
		if batch.owner == nil {
			continue
		}
		store, err := batch.owner.Store()
		if err != nil {
			return nil, err
		}
		err = batch.owner.update(ctx, store, kind, func(tx *canon.Tx) error {
			found, err := findAllAsSeen(store, kind, batch.seen, toEdit)
			if err != nil {
				return err
			}
			var ids []string
			for _, e := range found {
				ids = append(ids, e.ID)
				all = append(all, batch.owner.withOrigin(e))
			}
			return batch.owner.undoable(tx, kind, func() ([]string, error) { return ids, fn(tx, found) })
		})
		if err != nil {
			return nil, errors.Join(err, p.TakeBack(ctx, undo))
		}
	}
	return all, nil
}

// RemoveSeen removes rules or notes, or none if one has changed, and returns them.
// Of the versions that a merge left, only those named go.
func (p *Project) RemoveSeen(ctx context.Context, kind canon.Kind, seen ...Seen) ([]canon.Entry, error) {
	return p.changeSeen(ctx, kind, seen, false, func(tx *canon.Tx, found []canon.Entry) error {
		revisions := map[string][]string{}
		for _, e := range found {
			revisions[e.ID] = append(revisions[e.ID], e.FullRevision())
		}
		return tx.RemoveIf(kind, func(e canon.Entry) bool {
			return len(revisions[e.ID]) > 0 && slices.Contains(revisions[e.ID], e.FullRevision())
		})
	})
}

// KeepSeen takes notes out of the review. It refuses if one has changed since it was seen.
func (p *Project) KeepSeen(ctx context.Context, seen []Seen) error {
	store, err := p.Store()
	if err != nil {
		return err
	}
	notes, err := findAllAsSeen(store, canon.Note, seen, false)
	if err != nil {
		return err
	}
	var ids []string
	for _, note := range notes {
		ids = append(ids, note.ID)
	}
	return p.keepNotes(ctx, ids)
}

// A BulkChange is an edit to several entries. A nil field is left as it is.
type BulkChange struct {
	Globs []string
	Tags  []string // are added to those of each
	Pin   *bool
}

// EditSeen changes rules or notes, or none if one has changed or cannot take the change. It returns them as they were.
func (p *Project) EditSeen(ctx context.Context, kind canon.Kind, seen []Seen, change BulkChange) ([]canon.Entry, error) {
	if change.Pin != nil && kind != canon.Rule {
		return nil, refusef("only a rule can be pinned")
	}
	were, err := p.changeSeen(ctx, kind, seen, true, func(tx *canon.Tx, found []canon.Entry) error {
		edited := map[string]canon.Entry{}
		for _, e := range found {
			e.Tags = slices.Concat(e.Tags, change.Tags)
			if change.Pin != nil {
				e.Pinned = *change.Pin
			}
			if change.Globs != nil {
				e.Globs = change.Globs
				if err := p.checkRescoped(kind, e); err != nil {
					return refusef("%s %s cannot have that scope, so none was changed: %w", kind, e.Ref(), err)
				}
			}
			edited[e.ID] = e
		}
		return tx.EditAll(kind, func(e *canon.Entry) bool {
			now, picked := edited[e.ID]
			if picked {
				*e = now
			}
			return picked
		})
	})
	if err == nil && change.Globs != nil {
		if e, err := p.validate(kind, canon.Entry{Text: were[0].Text, Globs: change.Globs}); err == nil {
			p.warnScope(ctx, e.Globs)
		}
	}
	return were, err
}

func (p *Project) checkRescoped(kind canon.Kind, e canon.Entry) error {
	if kind == canon.Note {
		return checkNote(e)
	}
	_, err := p.validate(kind, e)
	return err
}

// MoveRule makes a project's rule personal, or a personal one the project's, and returns it under its new number.
func (p *Project) MoveRule(ctx context.Context, rule canon.Entry) (moved canon.Entry, err error) {
	seen := Seen{canon.PersonalPrefix + rule.ID, rule.FullRevision()}
	to := p
	if rule.Origin != canon.FromUser {
		seen.ID = rule.ID
		rule.Source = "" // that file is in this repository only
		if to, err = p.Personal(); err != nil {
			return moved, err
		}
	}
	store, err := to.Ensure(ctx)
	if err != nil {
		return moved, err
	}
	// The copy comes first, so that a crash leaves two and not none.
	p.KeepUndo()
	err = to.update(ctx, store, canon.Rule, func(tx *canon.Tx) error {
		return to.undoable(tx, canon.Rule, func() ([]string, error) {
			moved, err = tx.Add(canon.Rule, rule)
			return []string{moved.ID}, err
		})
	})
	if err == nil {
		_, err = p.RemoveSeen(ctx, canon.Rule, seen)
	}
	return to.withOrigin(moved), err
}
