package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/english"
	"stet/internal/field"
	"stet/internal/rulebook"
)

// AddRule records a rule, which only a person may make. No globs means every
// file. If a rule already says the same about the same files, it gains the tags
// that it lacked, and existed is true.
func (p *Project) AddRule(ctx context.Context, text string, globs, tags []string) (e canon.Entry, existed bool, err error) {
	return p.AddChecked(ctx, text, globs, tags, field.Set{})
}

// AddChecked is [Project.AddRule] with fields, which it proves. A rule that
// already says the same gains them.
func (p *Project) AddChecked(ctx context.Context, text string, globs, tags []string, c field.Set) (e canon.Entry, existed bool, err error) {
	const kind = canon.Rule
	if e, err = p.validate(kind, canon.Entry{Text: text, Globs: globs, Tags: tags, Check: canon.Check(c.Check), Options: c.Options}); err != nil {
		return e, false, err
	}
	store, err := p.Ensure(ctx)
	if err != nil {
		return e, false, err
	}
	err = p.update(ctx, store, kind, func(tx *canon.Tx) error {
		rules, err := tx.Alike(kind, e) // only a rule of this file can gain tags or a check
		if err != nil {
			return err
		}
		i := rulebook.Twin(rules, e)
		existed = i >= 0
		if !existed {
			return p.undoable(tx, kind, func() ([]string, error) {
				e, err = tx.Add(kind, e)
				return []string{e.ID}, err
			})
		}
		tags := e.Tags
		joined, err := joinFields(rules[i], e.Fields())
		e = rules[i]
		if err == nil && (joined.String() != e.Fields().String() || !subset(tags, e.Tags)) {
			e, err = tx.Edit(kind, e.ID, func(e *canon.Entry) {
				e.Tags = slices.Concat(e.Tags, tags)
				e.SetFields(joined)
			})
		}
		return err
	})
	if err != nil {
		return e, false, err
	}
	e = p.withOrigin(e)
	p.warnWeak(e)
	p.warnScope(ctx, e.Globs)
	if !existed {
		cmp.Or(p.parent, p).warnElsewhere(e)
	}
	if c.Terms() != "" {
		p.reportCheck(ctx, e)
	}
	return e, existed, nil
}

// validate returns an entry as it would be stored, or why it cannot be. It needs no project.
func (p *Project) validate(kind canon.Kind, e canon.Entry) (canon.Entry, error) {
	if _, err := prove(e.Fields(), e.Globs...); err != nil {
		return canon.Entry{}, err
	}
	return p.storeOrEmpty().Check(kind, e)
}

func (p *Project) warnWeak(rule canon.Entry) {
	if why := english.WeakRule(rule.Text); why != "" {
		p.warnf("rule %s is kept, but it is weak: %s; reword it with: stet rule edit %[1]s TEXT", rule.Ref(), why)
	}
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

// A Change is an edit to an entry. A nil field is left as it is.
type Change struct {
	Text        *string // one line keeps a rule's body; otherwise the body goes too
	Body        *string // what stands below the first line, whatever Text is
	Globs, Tags []string
	Anchor      *string      // a note's; empty clears it
	Error       *string      // likewise
	Untie       bool         // an imported rule no longer follows its source
	On          []string     // a note's commands
	Fields      field.Change // a rule's
	// Revision, if set, is the [canon.Entry.FullRevision] of the entry as it was seen.
	// If it has another now, the edit fails with a [ChangedError].
	Revision *string
}

// Edit changes the rule or note with a number or id.
func (p *Project) Edit(ctx context.Context, kind canon.Kind, ref string, change Change) (e canon.Entry, err error) {
	store, err := p.Store()
	if err != nil {
		return e, err
	}
	err = p.update(ctx, store, kind, func(tx *canon.Tx) error {
		if e, err = findAsSeen(store, kind, ref, change.Revision); err != nil {
			return err
		}
		if change.Text != nil {
			e.Text = *change.Text
			if kind == canon.Note || strings.Contains(strings.TrimSpace(e.Text), "\n") {
				e.Body = ""
			}
		}
		if change.Body != nil {
			e.Body = *change.Body
		}
		if change.Globs != nil {
			e.Globs = change.Globs
		}
		if change.Untie {
			e.Source = ""
		}
		if change.Tags != nil {
			e.Tags = change.Tags
		}
		if len(change.Fields) > 0 {
			if kind != canon.Rule {
				return refusef("only a rule can have a check")
			}
			e.SetFields(change.Fields.Apply(e.Fields()))
		}
		if len(change.Fields) > 0 || change.Globs != nil && e.Pattern != "" { // the globs tell its language
			if _, err := prove(e.Fields(), e.Globs...); err != nil {
				return err
			}
		}
		if kind == canon.Note {
			if change.Error != nil {
				e.Error = *change.Error
			}
			if change.On != nil {
				e.On = slices.DeleteFunc(slices.Clone(change.On), func(pattern string) bool { return pattern == "" })
			}
			if err := checkNote(e); err != nil {
				return err
			}
		}
		if change.Anchor != nil {
			// The search needs the anchor and the globs as they would be stored.
			stored, err := store.Check(kind, canon.Entry{Text: "the note", Anchor: *change.Anchor, Globs: e.Globs})
			if err != nil {
				return err
			}
			e.Anchor, e.Globs = stored.Anchor, stored.Globs
			if _, err := p.checkAnchor(ctx, &e); err != nil {
				return err
			}
		}
		return p.undoable(tx, kind, func() ([]string, error) {
			e, err = tx.Edit(kind, ref, func(old *canon.Entry) { *old = e })
			return []string{e.ID}, err
		})
	})
	if err != nil {
		return e, err
	}
	e = p.withOrigin(e)
	if kind == canon.Rule && change.Text != nil {
		p.warnWeak(e)
	}
	if change.Globs != nil {
		p.warnScope(ctx, e.Globs)
	}
	if !change.Fields.Apply(field.Set{}).Only(field.Term, field.Example).Empty() || change.Globs != nil {
		p.reportCheck(ctx, e)
	}
	return e, nil
}

// RemoveAll removes several rules or notes, or none; see [canon.Tx.RemoveAll].
func (p *Project) RemoveAll(ctx context.Context, kind canon.Kind, refs []string) (removed []canon.Entry, err error) {
	store, err := p.Store()
	if err != nil {
		return nil, err
	}
	err = p.update(ctx, store, kind, func(tx *canon.Tx) error {
		removed, err = tx.RemoveAll(kind, refs)
		return err
	})
	for i := range removed {
		removed[i] = p.withOrigin(removed[i])
	}
	return removed, err
}

// update runs fn under the lock and, after a change to rules, syncs under the same lock.
func (p *Project) update(ctx context.Context, store *canon.Store, kind canon.Kind, fn func(*canon.Tx) error) error {
	if p.personal {
		if err := p.makePersonalDirs(); err != nil {
			return err
		}
	}
	if kind != canon.Rule || p.personal {
		return store.Update(ctx, fn)
	}
	return store.Update(ctx, func(tx *canon.Tx) error {
		done := p.syncAfterChange(store)
		err := fn(tx)
		done(err == nil)
		return err
	})
}
