package copies

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"stet/internal/safefile"
)

const (
	keepCommitted = 14 * 24 * time.Hour // a commit that is this young may yet be reset away
	keepLost      = 90 * 24 * time.Hour
	maxFileBytes  = 32 << 20
	reviewLimit   = 5 * time.Second
)

// entries are those of one version of a file, by id.
type entries map[string][]Version

// A wanted is a copy, with what it says.
type wanted struct {
	*Copy
	Version
}

func (e entries) has(w wanted) bool {
	return slices.ContainsFunc(e[w.ID], func(v Version) bool { return v.Wording == w.Wording })
}

// Review works out what has become of each entry. It starts git only for one
// that is not in its file, or is old. If git fails, no copy is given up or called lost.
func (k *Keeper) Review(ctx context.Context) error {
	if err := k.load(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, reviewLimit)
	defer cancel()
	k.stamps = k.watchAll()
	holders := watch{}
	for _, name := range []string{"logs/refs/stash", "logs/refs/heads", "worktrees"} {
		holders.add(k.dir, filepath.Join(k.Common, name))
	}
	byFile := map[key][]*Copy{}
	for _, c := range k.copies {
		if file := (key{Place: c.Place, file: c.File}); c.State != dropped {
			byFile[file] = append(byFile[file], c)
		}
	}
	var errs []error
	for file, copies := range byFile {
		errs = append(errs, k.reviewFile(ctx, file.Place, file.file, copies))
	}
	// Of two copies that have come to one place, the one in the file stands.
	slices.SortStableFunc(k.copies, func(a, b *Copy) int { return rank(a) - rank(b) })
	k.copies = latest(k.copies)
	slices.SortStableFunc(k.copies, func(a, b *Copy) int { return a.Written.Compare(b.Written) })
	if slices.ContainsFunc(k.copies, func(c *Copy) bool { return c.State == inGit }) {
		for path, stamp := range holders {
			k.stamps[path] = stamp
		}
	}
	_ = k.save() // the next review would find the same
	return errors.Join(errs...)
}

func rank(c *Copy) int { return slices.Index([]State{dropped, inGit, lost, present}, c.State) }

// read returns nothing for a file that is not there.
func (k *Keeper) read(p Place, file string) (entries, error) {
	dir := k.canonDir(p)
	if dir == "" {
		return nil, nil
	}
	data, err := safefile.Read(filepath.Join(dir, file), maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return k.parse(file, data)
}

func (k *Keeper) reviewFile(ctx context.Context, p Place, file string, copies []*Copy) error {
	seen := k.sight(p, file)
	now, err := k.read(p, file)
	if err != nil {
		return nil //nolint:nilerr // readers report it, and nothing can be told until it is mended
	}
	var missing, old []wanted
	for _, c := range copies {
		w, ok := k.want(c, now)
		versions, known := now[c.ID]
		switch {
		case !ok, known && len(versions) == 0:
			c.State = dropped
		case now.has(w):
			c.State, c.Told, c.Seen = present, false, seen
			if time.Since(c.Written) > keepCommitted {
				old = append(old, w)
			}
		case len(versions) == 1 && versions[0].Wording == c.ByStet: // the hand edit was taken back
			c.Lines, c.ByStet, c.State, c.Seen = versions[0].Lines, "", present, seen
		default:
			missing = append(missing, w)
		}
	}
	if len(missing)+len(old) == 0 {
		return nil
	}
	g := k.gitFor(ctx, p, file)
	gone := 0 // since the last review
	for _, w := range missing {
		if w.State == present {
			gone++
		}
	}
	missing = slices.DeleteFunc(missing, func(w wanted) bool {
		if w.State != present || now == nil || !g.byHand(w, gone == 1) {
			return false
		}
		if w.State = dropped; len(now[w.ID]) == 1 {
			if w.ByStet == "" {
				w.ByStet = w.Wording
			}
			w.Copy.Lines, w.Earlier, w.State, w.Seen = now[w.ID][0].Lines, append(w.Earlier, w.Wording), present, seen
		}
		return true
	})
	k.trace(g, p, now, missing)
	for _, w := range old {
		if g.onBranch(w) {
			w.State = dropped
		}
	}
	return g.err
}

// want reads a copy, unless the file still has its very lines.
func (k *Keeper) want(c *Copy, now entries) (wanted, bool) {
	versions := now[c.ID]
	if len(versions) != 1 || versions[0].Lines != c.Lines {
		own, _ := k.parse(c.File, []byte(c.Lines))
		versions = own[c.ID]
	}
	if len(versions) == 0 {
		return wanted{}, false
	}
	return wanted{c, versions[0]}, true
}

// trace looks for the entries that git has taken out of a file, which holds now.
func (k *Keeper) trace(g *history, p Place, now entries, missing []wanted) {
	if len(missing) == 0 {
		return
	}
	file := g.file
	others := map[Place]entries{}
	for _, name := range k.Worktrees() {
		if other := (Place{name, p.Dir}); other != p {
			others[other], _ = k.read(other, file)
		}
	}
	if k.canonDir(p) == "" {
		now = others[Place{k.place.Worktree, p.Dir}]
	}
	gists := map[string]string{}
	for id, versions := range now {
		for _, v := range versions {
			gists[v.Gist] = id
		}
	}
	for _, w := range missing {
		var holder *Place
		for other, theirs := range others {
			if theirs.has(w) {
				holder = &other
			}
		}
		switch twin := gists[w.Gist]; {
		case twin != "" && len(now[w.ID]) == 0: // it was said again
			w.State = dropped
		case holder != nil: // as when a stash is popped in another worktree
			k.stamps.add(k.dir, filepath.Join(k.canonDir(*holder), file))
			w.Place, w.State, w.Told, w.Seen = *holder, present, false, k.sight(*holder, file)
		case g.onBranch(w):
			if w.State, w.Told = inGit, false; time.Since(w.Written) > keepCommitted {
				w.State = dropped
			}
		case g.setAside(w):
			w.State, w.Told = inGit, false
		case g.inPast(w):
			w.State = dropped
		case g.err != nil:
			if w.State == present {
				w.State = inGit
			}
		case w.Told && time.Since(time.Unix(0, w.Seen.Time)) > keepLost:
			w.State = dropped
		default:
			w.State = lost
		}
		if w.State == inGit && g.staged().has(w) {
			k.stamps.add(k.dir, filepath.Join(k.Sibling(p.Worktree).GitDir, "index"))
		}
	}
}
