package ops

import (
	"context"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/lint"
	"stet/internal/plain"
	"stet/internal/scope"
)

// AddNote records a fact about the files in globs. If a note already says the
// same about the same files, it returns that one, and existed is true.
func (p *Project) AddNote(ctx context.Context, text string, globs []string) (note canon.Entry, existed bool, err error) {
	return p.add(ctx, canon.Note, canon.Entry{Text: text, Globs: globs})
}

// AddRule is [Project.AddNote] for a rule, which only a person may make. No
// globs means every file. A rule that existed gains the tags that it lacked.
func (p *Project) AddRule(ctx context.Context, text string, globs, tags []string) (rule canon.Entry, existed bool, err error) {
	return p.add(ctx, canon.Rule, canon.Entry{Text: text, Globs: globs, Tags: tags})
}

func (p *Project) add(ctx context.Context, kind canon.Kind, e canon.Entry) (_ canon.Entry, existed bool, err error) {
	if e, err = p.check(kind, e); err != nil {
		return e, false, err
	}
	if kind == canon.Note {
		if err := checkNote(e); err != nil {
			return e, false, err
		}
	}
	store, err := p.Ensure(ctx)
	if err != nil {
		return e, false, err
	}
	err = p.update(ctx, store, kind, func(tx *canon.Tx) error {
		list, err := store.Entries(kind)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(list.Entries, func(other canon.Entry) bool { return same(e, other) })
		if existed = i >= 0; !existed {
			e, err = tx.Add(kind, e)
			return err
		}
		tags := e.Tags
		if e = list.Entries[i]; !subset(tags, e.Tags) {
			e, err = tx.Edit(kind, e.ID, func(e *canon.Entry) { e.Tags = slices.Concat(e.Tags, tags) })
		}
		return err
	})
	if err != nil {
		return e, false, err
	}
	if kind == canon.Rule {
		p.warnWeak(e)
	}
	p.warnScope(ctx, e.Globs)
	return e, existed, nil
}

// check returns an entry as it would be stored, without needing a project.
func (p *Project) check(kind canon.Kind, e canon.Entry) (_ canon.Entry, err error) {
	if p.store != nil {
		return p.store.Check(kind, e)
	}
	if e.Globs, err = scope.Normalize(p.Root(), e.Globs); err != nil {
		return e, refusal{err}
	}
	return new(canon.Store).Check(kind, e) // the globs no longer depend on a root
}

func checkNote(e canon.Entry) error {
	if why := lint.EmptyNote(e.Text + "\n" + e.Body); why != "" {
		return refusef("the note was not kept: %s; say what is true of these files and what follows from it", why)
	}
	if len(e.Globs) == 0 {
		return refusef("a note needs globs, to say which files it is about")
	}
	return nil
}

func (p *Project) warnWeak(rule canon.Entry) {
	if why := lint.WeakRule(rule.Text); why != "" {
		p.warnf("rule %s is kept, but it is weak: %s; reword it with: stet rule edit %[1]s TEXT", rule.Ref(), why)
	}
}

// same reports whether two entries say the same about the same files.
func same(a, b canon.Entry) bool {
	return subset(a.Globs, b.Globs) && subset(b.Globs, a.Globs) &&
		plain.Line(a.Text) == plain.Line(b.Text) && a.Detail() == b.Detail()
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}

// A Change is an edit to an entry. A nil field is left as it is.
type Change struct {
	Text        *string // one line keeps a rule's body; otherwise the body goes too
	Globs, Tags []string
}

// Edit changes the rule or note with a number or id.
func (p *Project) Edit(ctx context.Context, kind canon.Kind, ref string, change Change) (e canon.Entry, err error) {
	store, err := p.Store()
	if err != nil {
		return e, err
	}
	err = p.update(ctx, store, kind, func(tx *canon.Tx) error {
		if e, err = store.Find(kind, ref); err != nil {
			return err
		}
		if change.Text != nil {
			if e.Text = *change.Text; kind == canon.Note || strings.Contains(strings.TrimSpace(e.Text), "\n") {
				e.Body = ""
			}
		}
		if change.Globs != nil {
			e.Globs = change.Globs
		}
		if change.Tags != nil {
			e.Tags = change.Tags
		}
		if kind == canon.Note {
			if err := checkNote(e); err != nil {
				return err
			}
		}
		e, err = tx.Edit(kind, ref, func(old *canon.Entry) { *old = e })
		return err
	})
	if err != nil {
		return e, err
	}
	if kind == canon.Rule && change.Text != nil {
		p.warnWeak(e)
	}
	if change.Globs != nil {
		p.warnScope(ctx, e.Globs)
	}
	return e, nil
}

// Remove removes the rule or note with a number or id, and returns it.
func (p *Project) Remove(ctx context.Context, kind canon.Kind, ref string) (e canon.Entry, err error) {
	store, err := p.Store()
	if err != nil {
		return e, err
	}
	err = p.update(ctx, store, kind, func(tx *canon.Tx) error {
		e, err = tx.Remove(kind, ref)
		return err
	})
	return e, err
}

// update runs fn under the lock and, after a change to rules, syncs under the same lock.
func (p *Project) update(ctx context.Context, store *canon.Store, kind canon.Kind, fn func(*canon.Tx) error) error {
	return store.Update(ctx, func(tx *canon.Tx) error {
		err := fn(tx)
		if err == nil && kind == canon.Rule {
			p.resync(store)
		}
		return err
	})
}
