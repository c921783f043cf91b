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

// A parsedCopy is a copy with its parsed version.
type parsedCopy struct {
	*Copy
	Version
}

func (e entries) has(w parsedCopy) bool {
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
	// If two copies of an entry now have the same place, the one that is in the file is kept.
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
	seen := k.stateOf(p, file)
	now, err := k.read(p, file)
	if err != nil {
		return nil //nolint:nilerr // readers report it, and nothing can be told until it is mended
	}
	var missing, old []parsedCopy
	for _, c := range copies {
		w, ok := k.parseCopy(c, now)
		versions, known := now[c.ID]
		switch {
		case !ok, known && len(versions) == 0:
			c.State = dropped
		case now.has(w):
			c.State, c.Reported, c.Seen = present, false, seen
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
	h := k.historyOf(ctx, p, file)
	gone := 0 // since the last review
	for _, w := range missing {
		if w.State == present {
			gone++
		}
	}
	missing = slices.DeleteFunc(missing, func(w parsedCopy) bool {
		if w.State != present || now == nil || !h.byHand(w, gone == 1) {
			return false
		}
		w.State = dropped
		if len(now[w.ID]) == 1 {
			if w.ByStet == "" {
				w.ByStet = w.Wording
			}
			w.Copy.Lines = now[w.ID][0].Lines
			w.Earlier = append(w.Earlier, w.Wording)
			w.State = present
			w.Seen = seen
		}
		return true
	})
	k.locate(h, p, now, missing)
	for _, w := range old {
		if h.onBranch(w) {
			w.State = dropped
		}
	}
	return h.err
}

// parseCopy parses a copy. If the file still has exactly its lines, it reuses that parse.
func (k *Keeper) parseCopy(c *Copy, now entries) (parsedCopy, bool) {
	versions := now[c.ID]
	if len(versions) != 1 || versions[0].Lines != c.Lines {
		own, _ := k.parse(c.File, []byte(c.Lines))
		versions = own[c.ID]
	}
	if len(versions) == 0 {
		return parsedCopy{}, false
	}
	return parsedCopy{c, versions[0]}, true
}

// locate sets the state of the entries that git has taken out of a file, by looking for
// them in other worktrees, branches, stashes and history. now is what the file still has.
func (k *Keeper) locate(h *history, p Place, now entries, missing []parsedCopy) {
	if len(missing) == 0 {
		return
	}
	file := h.file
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
		case twin != "" && len(now[w.ID]) == 0: // it was made again under another id
			w.State = dropped
		case holder != nil: // as when a stash is popped in another worktree
			k.stamps.add(k.dir, filepath.Join(k.canonDir(*holder), file))
			w.Place = *holder
			w.State = present
			w.Reported = false
			w.Seen = k.stateOf(*holder, file)
		case h.onBranch(w):
			w.State, w.Reported = inGit, false
			if time.Since(w.Written) > keepCommitted {
				w.State = dropped
			}
		case h.inStashOrIndex(w):
			w.State, w.Reported = inGit, false
		case h.inHistory(w):
			w.State = dropped
		case h.err != nil:
			if w.State == present {
				w.State = inGit
			}
		case w.Reported && time.Since(time.Unix(0, w.Seen.Time)) > keepLost:
			w.State = dropped
		default:
			w.State = lost
		}
		if w.State == inGit && h.staged().has(w) {
			k.stamps.add(k.dir, filepath.Join(k.Sibling(p.Worktree).GitDir, "index"))
		}
	}
}
