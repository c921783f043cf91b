package ops

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/importer"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// Import carries out a plan: it adds and updates rules, then takes what moves out
// of its sources. It does not sync, since the files with blocks are its sources.
func (p *Project) Import(ctx context.Context, plan *ImportPlan, dryRun bool) (*Imported, error) {
	var added []canon.Entry
	updated := map[string]canon.Entry{}
	for _, u := range plan.Units {
		if !u.Take {
			continue
		}
		e, err := p.validate(canon.Rule, plan.Becomes(u))
		if err != nil {
			return nil, err
		}
		if u.Rule == nil {
			added = append(added, e)
		} else {
			updated[e.ID] = e
		}
	}
	edits := plan.edits()
	if !dryRun && len(added)+len(updated) > 0 {
		if err := p.writeImport(ctx, plan, added, updated, edits); err != nil {
			return nil, err
		}
	} else if !dryRun && p.store != nil {
		safefile.SweepFile(importRecords(p.store)) // this may repeat an import that was killed at its last step
	}
	return plan.report(ctx, added, edits), nil
}

// Becomes returns the rule that taking a unit would leave.
func (plan *ImportPlan) Becomes(u *ImportUnit) canon.Entry {
	e := u.Entry()
	e.ID = u.id
	if u.Rule != nil {
		fresh := e
		e = *u.Rule
		if !u.Holds(e) {
			e.Text, e.Body = fresh.Text, fresh.Body
		}
		if u.changed {
			e.Globs, e.Passage = fresh.Globs, fresh.Passage
			e.SetFields(u.Set)
		}
		if u.relocated {
			e.Source = u.Source
		}
	}
	if plan.Moves(u) {
		e.From, e.Source = movedFrom(u.Source), ""
	}
	return e
}

// Moves reports whether a unit is to go out of its source.
func (plan *ImportPlan) Moves(u *ImportUnit) bool {
	if u.repeats != nil {
		return plan.Moves(u.repeats)
	}
	return u.Take && plan.movesIfTaken(u)
}

// movedFrom returns the From field of a rule that was moved out of source. A comma would end that field.
func movedFrom(source string) string {
	return importer.ImportedFrom + " of " + strings.ReplaceAll(source, ",", "")
}

// A fileEdit is a change to one file, named from the root.
type fileEdit struct {
	Name          string
	Before, After []byte
}

// edits returns what a move does to each source.
func (plan *ImportPlan) edits() (edits []fileEdit) {
	for _, f := range plan.sources {
		var moved []importer.Unit
		rules := slices.DeleteFunc(slices.Clone(plan.rules), func(e canon.Entry) bool { return e.From != movedFrom(f.Name) })
		for _, u := range plan.Units {
			if u.file != f || !plan.Moves(u) {
				continue
			}
			moved = append(moved, u.Unit)
			if u.repeats != nil {
				u = u.repeats
			}
			rules = append(rules, u.Entry())
		}
		var scopes []string
		for _, e := range rules {
			if e.Waits() {
				scopes = append(scopes, e.Commands()...)
			} else {
				scopes = append(scopes, e.Globs...)
			}
		}
		if len(moved) > 0 {
			edits = append(edits, fileEdit{f.Name, f.Data, f.Without(moved, scopes)})
		}
	}
	return edits
}

// writeImport stores the rules before it cuts the sources, so that a failure between the two loses no text.
func (p *Project) writeImport(ctx context.Context, plan *ImportPlan, added []canon.Entry, updated map[string]canon.Entry, edits []fileEdit) error {
	record := importRecord{Sources: edits, Branch: currentBranch(ctx, p.Root()), Started: p.store == nil || p.Visiting()}
	store, err := p.Ensure(ctx)
	if err != nil {
		return err
	}
	return store.Update(ctx, func(tx *canon.Tx) error {
		if err := plan.checkUnchanged(store, added, updated, edits); err != nil {
			return err
		}
		if record.Rules.Before, err = readIfThere(store.File(canon.Rule)); err != nil {
			return err
		}
		stored, err := tx.AddAll(canon.Rule, added)
		for _, e := range stored {
			record.Added = append(record.Added, e.ID)
		}
		if err == nil && len(updated) > 0 {
			err = tx.EditAll(canon.Rule, func(e *canon.Entry) bool {
				next, ok := updated[e.ID]
				if ok {
					record.Updated = append(record.Updated, *e)
					*e = next
				}
				return ok
			})
		}
		if err == nil {
			record.Rules.After, err = readIfThere(store.File(canon.Rule))
		}
		if err == nil {
			err = record.push(store)
		}
		if err != nil {
			return err
		}
		for _, edit := range edits {
			if err := safefile.Write(filepath.Join(p.Root(), edit.Name), edit.After, 0o666); err != nil {
				return refusef("the rules were added, but %s is as it was: %v; take the import back with: stet import --undo", edit.Name, safefile.Cause(err))
			}
		}
		return nil
	})
}

// checkUnchanged fails if what a plan rests on changed while the person reviewed it.
func (plan *ImportPlan) checkUnchanged(store *canon.Store, added []canon.Entry, updated map[string]canon.Entry, edits []fileEdit) error {
	changed := func(what string) error {
		return refusef("%s changed during the review, so nothing was imported; start again with: stet import", what)
	}
	for _, edit := range edits {
		if now, err := safefile.Read(filepath.Join(store.Root(), edit.Name), importer.MaxFileBytes); err != nil || !bytes.Equal(now, edit.Before) {
			return changed(edit.Name)
		}
	}
	list, err := store.Entries(canon.Rule)
	if err != nil {
		return err
	}
	now := map[string][]canon.Entry{}
	for _, e := range list.Entries {
		now[e.ID] = append(now[e.ID], e)
	}
	for _, e := range plan.rules {
		if _, touched := updated[e.ID]; touched && (len(now[e.ID]) != 1 || now[e.ID][0].Revision() != e.Revision()) {
			return changed("rule " + plain.Line(e.Ref()))
		}
	}
	if slices.ContainsFunc(added, func(e canon.Entry) bool { return now[e.ID] != nil }) {
		return changed(".stet/RULES.md")
	}
	return nil
}
