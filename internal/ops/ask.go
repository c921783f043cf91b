package ops

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/question"
	"stet/internal/scope"
)

// Asked is what the asker may know of an open question. It leaves out the shuffle.
type Asked struct {
	ID       string
	Globs    []string
	Existed  bool   // it was open already, and nothing was queued
	Notified string // how the person was told, if that was tried
}

// Summary says what the question holds up.
func (a Asked) Summary() string {
	text := "Asked " + a.ID + ". "
	if a.Existed {
		text = "Already asked as " + a.ID + ". "
	}
	if len(a.Globs) == 0 {
		text += "It has no globs, so it claims no paths."
	} else {
		text += "It claims " + agenttext.Globs(a.Globs) + ": do not write there until the verdict."
	}
	return strings.TrimSpace(text + " " + a.Notified)
}

// Ask queues a question, or finds that it is open already. What is wrong with
// the request itself is a [question.Refusal], and changes nothing on disk.
func (p *Project) Ask(ctx context.Context, req question.Request) (Asked, error) {
	if err := CheckAttended(); err != nil {
		return Asked{}, err
	}
	draft, err := p.draft(req)
	if err != nil {
		return Asked{}, err
	}
	store, err := p.EnsureQueue(ctx)
	if err != nil {
		return Asked{}, err
	}
	// Looking first, without the lock, spares a repeat the copying of its files.
	asked, _, err := repeatOrFreeID(store, &draft.Item)
	if err != nil || asked.Existed {
		return asked, err
	}
	dir, err := store.Stage()
	if err != nil {
		return Asked{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // unless it was moved into the queue
	if err := draft.CopyAssets(dir); err != nil {
		return Asked{}, err
	}
	var twin string
	err = store.Update(ctx, func(tx *canon.Tx) (err error) {
		if asked, twin, err = repeatOrFreeID(store, &draft.Item); err != nil || asked.Existed {
			return err
		}
		draft.Item.ID = asked.ID
		return tx.Enqueue(&draft.Item, dir)
	})
	if err != nil || asked.Existed {
		return asked, err
	}
	for _, warning := range draft.Warnings {
		p.warnf("%s", warning)
	}
	if twin != "" {
		p.warnf("%s asks the same with other globs or another id, and stays open; the person can drop it with: stet undo %[1]s", twin)
	}
	p.warnClaim(ctx, asked.Globs)
	if p.NotifyQuestion != nil {
		asked.Notified = p.NotifyQuestion(ctx, store, &draft.Item)
	}
	return asked, nil
}

// draft checks all of a request at once, with the globs and tags that its rule would have.
func (p *Project) draft(req question.Request) (*question.Draft, error) {
	if err := questionCredentials(req); err != nil {
		return nil, err
	}
	var problems question.Refusal
	rule, err := p.validate(canon.Rule, canon.Entry{Text: "the verdict", Globs: req.Globs, Tags: req.Tags})
	if err != nil {
		problems = append(problems, plain.Line(err.Error()))
	}
	req.Globs, req.Tags = rule.Globs, rule.Tags
	draft, err := question.Prepare(req)
	if more, ok := errors.AsType[question.Refusal](err); ok || len(problems) > 0 {
		return nil, append(more, problems...)
	}
	return draft, err
}

// repeatOrFreeID finds the open question that a new one repeats, or else a free id for it.
// The twin is an open question with the same words and variants, but other globs or another id.
func repeatOrFreeID(store *canon.Store, it *canon.Item) (asked Asked, twin string, err error) {
	// Read before the queue: one that another asker adds in between is then a repeat, not a clash.
	status, missing := store.Status(it.ID)
	open, _, err := store.Items(canon.Pending)
	if err != nil {
		return Asked{}, "", err
	}
	for _, other := range open {
		if other.Fingerprint != it.Fingerprint {
			continue
		}
		if (it.ID == "" || it.ID == other.ID) && claimsAll(other.Globs, it.Globs) {
			return Asked{ID: other.ID, Globs: other.Globs, Existed: true}, "", nil
		}
		twin = other.ID
	}
	asked = Asked{ID: it.ID, Globs: it.Globs}
	if it.ID == "" {
		asked.ID = freeID(store, question.Slug(it.Question))
	} else if missing == nil && status != canon.Discarded {
		return Asked{}, "", question.Refusal{"the id " + it.ID + " is taken by a " + string(status) + " question: choose another, or give none"}
	}
	return asked, twin, nil
}

// claimsAll reports whether held surely covers every path that wanted does.
func claimsAll(held, wanted []string) bool {
	excludes := func(g string) bool { return strings.HasPrefix(g, "!") }
	if slices.ContainsFunc(held, excludes) || slices.ContainsFunc(wanted, excludes) {
		return len(wanted) == 0 || scope.Same(wanted, held)
	}
	return subset(wanted, held)
}

// freeID returns slug, numbered if need be. It avoids discarded ids too, since someone may still await one.
func freeID(store *canon.Store, slug string) string {
	id := slug
	for n := 2; idTaken(store, id); n++ {
		id = slug + "-" + strconv.Itoa(n)
	}
	return id
}

// idTaken reports whether another item has an id, or the handle made from it.
func idTaken(store *canon.Store, id string) bool {
	if _, err := store.IDOf(canon.Handle(id)); err == nil || errors.Is(err, canon.ErrInvalid) {
		return true
	}
	_, err := store.Status(id)
	return err == nil
}
