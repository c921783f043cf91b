package ops

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
)

// Lost returns the entries that git work has taken from this clone. It needs no
// project, since that may have gone with them.
func (p *Project) Lost(ctx context.Context) ([]canon.Loss, error) { return canon.Lost(ctx, p.Root()) }

// NameLoss is what a message calls a lost entry.
func (p *Project) NameLoss(l canon.Loss) string {
	name := fmt.Sprintf(`%s %s ("%s")`, l.Kind, l.ID, agenttext.Inert(plain.Clip(plain.Line(l.Text), 60)))
	if l.Edit {
		name = "the edited " + name
	}
	if l.Root != p.Root() && (p.store == nil || l.Root != filepath.Dir(p.store.Dir())) {
		name += " in " + plain.Line(l.Root)
	}
	return name
}

// DescribeLosses says in one line what was lost, rules first, and what to do.
func (p *Project) DescribeLosses(losses []canon.Loss) string {
	const named = 3
	losses = slices.Clone(losses)
	slices.SortStableFunc(losses, func(a, b canon.Loss) int { return strings.Compare(string(b.Kind), string(a.Kind)) })
	var names []string
	for _, l := range losses[:min(len(losses), named)] {
		names = append(names, p.NameLoss(l))
	}
	if len(losses) > named {
		names = append(names, fmt.Sprint("and ", len(losses)-named, " more"))
	}
	return "git work took away what no branch or stash has: " + strings.Join(names, ", ") +
		"; restore with: stet doctor --fix (or, if you meant it: stet doctor --forget)"
}

// RestoreLost writes the losses back, starting their project again if that is
// gone too. It returns those that it restored.
func (p *Project) RestoreLost(ctx context.Context, losses []canon.Loss) (restored []canon.Loss, err error) {
	type file struct {
		root string
		kind canon.Kind
	}
	var files []file
	byFile := map[file][]canon.Loss{}
	for _, l := range losses {
		f := file{l.Root, l.Kind}
		if byFile[f] == nil {
			files = append(files, f)
		}
		byFile[f] = append(byFile[f], l)
	}
	var errs []error
	for _, f := range files {
		store, err := canon.Open(f.root)
		if err != nil || store.Root() != f.root {
			store, _, err = canon.Init(ctx, f.root)
		}
		if err == nil {
			err = store.Update(ctx, func(tx *canon.Tx) error { return tx.Restore(f.kind, byFile[f]) })
		}
		errs = append(errs, err)
		if err == nil {
			restored = append(restored, byFile[f]...)
		}
	}
	if store, err := canon.Open(p.dir); err == nil {
		p.store = store
	}
	return restored, errors.Join(errs...)
}

// ForgetLost gives up the losses that ids name, or all of them, and returns those.
func (p *Project) ForgetLost(ctx context.Context, ids []string) ([]canon.Loss, error) {
	losses, err := p.Lost(ctx)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if !slices.ContainsFunc(losses, func(l canon.Loss) bool { return l.ID == id }) {
			return nil, refusef("no lost entry has the id %s; see them with: stet doctor", plain.Clip(plain.Line(id), 60))
		}
	}
	losses = slices.DeleteFunc(losses, func(l canon.Loss) bool { return len(ids) > 0 && !slices.Contains(ids, l.ID) })
	var chosen []string
	for _, l := range losses {
		chosen = append(chosen, l.ID)
	}
	return losses, canon.ForgetLost(ctx, p.Root(), chosen...)
}
