package canon

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/copies"
)

// A Loss is an entry, or an edit of one, that git work took away before it was
// safely committed. Only stet's copy still has it.
type Loss struct {
	Entry
	Kind Kind
	Root string // of the project that it belongs in, whose .stet may be gone
	Edit bool   // what was lost is an edit, and not the whole entry

	lines   string
	earlier []string
}

// withCopies runs fn on the reviewed copies of the clone around root, if there are any.
func withCopies(ctx context.Context, root string, fn func(*copies.Keeper) error) error {
	dir := filepath.Join(root, dirName)
	if s, err := Open(root); err == nil {
		dir = s.dir
	}
	if !copies.Exist(dir) {
		return nil
	}
	k, err := copies.Inspect(ctx, dir, parseCopies)
	if err != nil {
		return err
	}
	defer k.Close()
	err = k.Review(ctx)
	return errors.Join(err, fn(k))
}

// Lost returns the losses of the clone around an absolute path, oldest first.
// There need be no project there. With an error, there may be others.
func Lost(ctx context.Context, path string) (losses []Loss, err error) {
	err = withCopies(ctx, path, func(k *copies.Keeper) error {
		losses = asLosses(k.Losses())
		return nil
	})
	return losses, err
}

// NewlyLost is [Lost] for telling the person: it returns each loss only once.
func NewlyLost(ctx context.Context, path string) (losses []Loss, err error) {
	err = withCopies(ctx, path, func(k *copies.Keeper) error {
		losses = asLosses(slices.DeleteFunc(k.Losses(), func(l copies.Loss) bool { return l.Reported }))
		if len(losses) == 0 {
			return nil
		}
		return k.MarkReported()
	})
	return losses, err
}

// ForgetLost gives up the lost entries of some ids for good.
func ForgetLost(ctx context.Context, path string, ids ...string) error {
	return withCopies(ctx, path, func(k *copies.Keeper) error { return k.Forget(ids...) })
}

func asLosses(found []copies.Loss) (losses []Loss) {
	for _, l := range found {
		if _, g := parseCopy(kindOf(l.File), l.ID, l.Lines); g != nil {
			losses = append(losses, Loss{
				Entry: g.versions[0], Kind: kindOf(l.File), Root: filepath.Dir(l.CanonDir),
				Edit: len(l.Earlier) > 0, lines: l.Lines, earlier: l.Earlier,
			})
		}
	}
	return losses
}

func parseCopy(kind Kind, id, lines string) (*document, *group) {
	d := parseDocument(kind, splitLines(lines))
	g, _ := d.find(id)
	return d, g
}

// Restore writes lost entries of one kind back, each with its number unless that
// is taken. A lost edit replaces the wording that it had replaced. If the file has
// some other wording, the edit becomes a second version, as after a merge. If a loss would put
// back a credential, Restore writes nothing and fails with [ErrInvalid].
func (tx *Tx) Restore(kind Kind, losses []Loss) error {
	_, err := tx.rewrite(kind, func(d *document, c *change) (last string, err error) {
		places := d.positions()
		byID, taken, highest := map[string]*group{}, map[int]bool{}, d.highest
		for _, g := range d.groups {
			byID[g.id], taken[g.n] = g, true
		}
		for _, l := range losses {
			highest = max(highest, l.N)
		}
		done := map[string]bool{}
		for _, l := range losses {
			own, g := parseCopy(kind, l.ID, l.lines)
			there := byID[l.ID]
			n := l.N
			at := places.placeFor(l.Entry)
			switch {
			case g == nil, done[l.ID], there != nil && there.removed:
				continue
			case there != nil:
				n, at, g.firstN = there.n, there.headings[0], there.firstN
				if !slices.ContainsFunc(there.versions, func(e Entry) bool { return !slices.Contains(l.earlier, e.meaningDigest()) }) {
					c.delete(there.owned...)
				}
			case taken[n]:
				highest++
				n = highest
			}
			if err := d.refuseRestoring(own, there, l.ID); err != nil {
				return "", err
			}
			lines := strings.Split(l.lines, "\n")
			if n != g.n {
				for _, h := range own.headingVersions(g) {
					lines[own.lines[h.index].number-1] = own.headingAs(g, h, n)
				}
			}
			c.insert(at, lines)
			c.touched = append(c.touched, l.ID)
			taken[n] = true
			done[l.ID] = true
			last = l.ID
		}
		if last == "" {
			return "", errNoChange
		}
		return last, nil
	})
	if errors.Is(err, errNoChange) {
		return nil
	}
	return err
}

// refuseRestoring fails if the copy of a lost entry has a credential that the file's own version, if any, lacks.
func (d *document) refuseRestoring(copied *document, inFile *group, id string) error {
	var older []string
	if inFile != nil {
		older = parseDocument(d.kind, splitLines(d.linesOf(inFile))).texts()
	}
	if err := refuseCredentials("lost "+string(d.kind)+" "+id, copied.texts(), older); err != nil {
		return fmt.Errorf("%w; to restore the rest, first run: stet doctor --forget %s", err, id)
	}
	return nil
}
