// Package copies keeps a copy of each entry that stet writes, where git work
// does not reach, and finds the entries that git work has taken away.
//
// Start with [Open]. The hook asks only [Changed]. A copy is dropped when its
// entry is removed on purpose, and once it is old and git has the entry, so
// there is at most one for each entry in each checkout.
package copies

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"stet/internal/safefile"
)

// A Version is one wording of an entry.
type Version struct {
	Lines   string // as in the file
	Wording string // a digest of all that it says
	Gist    string // a digest that an entry shares with one made again under another id
}

// A Parser returns the entries in a canon file of the given name, by id. One
// that was removed has an id and no version.
type Parser func(name string, data []byte) (map[string][]Version, error)

// A State is what has become of an entry.
type State string

// The states. A dropped copy stays only until the log is next rewritten.
const (
	present State = "present"
	inGit   State = "in-git" // not in its file, but in a stash, the index or another branch
	lost    State = "lost"
	dropped State = "dropped"
)

// A Place is a .stet directory, named so that the clone can be moved.
type Place struct {
	Worktree string `json:"worktree,omitempty"` // git's name for it; empty for the main checkout
	Dir      string `json:"dir"`                // from the top of the checkout
}

// A Copy is an entry as stet last saw it.
type Copy struct {
	Place
	File     string    `json:"file"` // RULES.md or NOTES.md
	ID       string    `json:"id"`
	Lines    string    `json:"lines,omitempty"`
	Earlier  []string  `json:"earlier,omitempty"` // the wordings that it replaced
	Before   []string  `json:"before,omitempty"`  // digests of the file before each write of it
	ByStet   string    `json:"byStet,omitempty"`  // stet's wording, if Lines has since been edited by hand
	Written  time.Time `json:"written"`
	State    State     `json:"state"`
	Reported bool      `json:"told,omitempty"` // the person knows that it is lost
	Seen     fileState `json:"seen"`
}

type key struct {
	Place
	file, id string
}

func (c *Copy) key() key { return key{c.Place, c.File, c.ID} }

// A Keeper holds the copies of one clone, and their lock.
type Keeper struct {
	clone
	dir      string
	parse    Parser
	unlock   func()
	readOnly error // why nothing can be saved

	copies []*Copy // once loaded
	loaded bool
	stamps watch // of the last review
}

// Open locks the copies of the clone around canonDir, which need not exist.
// They are kept in the git directory. If there is none, or it cannot be written,
// they are kept in a fallback directory below canonDir, and moved when it can.
func Open(ctx context.Context, canonDir string, parse Parser) (*Keeper, error) {
	k := &Keeper{clone: cloneAround(canonDir), parse: parse}
	err := k.lockInGitDir(ctx, canonDir)
	if err != nil && !errors.Is(err, safefile.ErrBusy) && ctx.Err() == nil {
		err = k.lockFallback(ctx, canonDir)
	}
	return k, err
}

// Inspect is [Open] for a caller that has no write to record. It can review the
// copies in a git directory that it cannot change.
func Inspect(ctx context.Context, canonDir string, parse Parser) (*Keeper, error) {
	k := &Keeper{clone: cloneAround(canonDir), parse: parse}
	err := k.lockInGitDir(ctx, canonDir)
	switch {
	case err == nil:
		return k, nil
	case k.Common == "" || !hasLog(k.copiesDir()):
		return k, k.lockFallback(ctx, canonDir)
	}
	k.dir = k.copiesDir()
	k.unlock = func() {}
	k.readOnly = err
	_, err = k.mergeFallback(fallbackDir(canonDir))
	return k, err
}

func (k *Keeper) lockInGitDir(ctx context.Context, canonDir string) error {
	if k.Common == "" {
		return errors.ErrUnsupported
	}
	if err := k.lock(ctx, k.copiesDir()); err != nil {
		return err
	}
	fallback := fallbackDir(canonDir)
	if found, _ := k.mergeFallback(fallback); found && k.saveLog() == nil {
		k.saveWatch(watch{logName: "unreviewed"})
		_ = os.RemoveAll(fallback)
	}
	return nil
}

func (k *Keeper) lockFallback(ctx context.Context, canonDir string) error {
	fallback := fallbackDir(canonDir)
	if err := k.lock(ctx, fallback); err != nil {
		return err
	}
	ignore := filepath.Join(fallback, ".gitignore")
	if info, err := os.Lstat(ignore); err != nil || info.Size() == 0 {
		writeUnsynced(ignore, "*\n")
	}
	return nil
}

// Exist reports whether the clone around canonDir has any copies.
func Exist(canonDir string) bool {
	c := cloneAround(canonDir)
	return c.Common != "" && hasLog(c.copiesDir()) || hasLog(fallbackDir(canonDir))
}

func fallbackDir(canonDir string) string { return filepath.Join(canonDir, "sessions", ".entries") }

func hasLog(dir string) bool { return safefile.Exists(filepath.Join(dir, logName)) && !isLinked(dir) }

// isLinked keeps a link that came with a clone from leading a write elsewhere.
func isLinked(dir string) bool { return safefile.IsLink(dir) || safefile.IsLink(filepath.Dir(dir)) }

func (k *Keeper) lock(ctx context.Context, dir string) (err error) {
	if isLinked(dir) {
		return errors.New(dir + " is behind a link")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	k.dir = dir
	k.unlock, err = safefile.Lock(ctx, filepath.Join(dir, "lock"))
	return err
}

// Close gives up the lock.
func (k *Keeper) Close() { k.unlock() }

// mergeFallback adds the copies that are in a fallback directory, and reports whether there were any.
func (k *Keeper) mergeFallback(fallback string) (bool, error) {
	if !hasLog(fallback) {
		return false, nil
	}
	waiting, err := readLog(fallback)
	if err = cmp.Or(err, k.load()); err != nil {
		return false, err
	}
	for _, c := range waiting {
		c.Place = k.place // which it lacks if there was no git yet
	}
	all := slices.Concat(k.copies, waiting)
	slices.SortStableFunc(all, func(a, b *Copy) int { return a.Written.Compare(b.Written) })
	k.copies = latest(all)
	return true, nil
}

// A Change is what one write did to one entry.
type Change struct {
	ID      string
	Lines   string   // empty if it was removed
	Earlier []string // its wordings until then
}

// Record keeps the changes that stet has just written to a file, which held
// before. Call [Keeper.CatchUp] ahead of the write. It reads no other copy,
// except each time that the log has doubled.
func (k *Keeper) Record(ctx context.Context, file string, before []byte, changes []Change) error {
	was := []string{digest(before)}
	now := time.Now()
	seen := k.stateOf(k.place, file)
	lines := make([]logLine, len(changes))
	for i, change := range changes {
		c := Copy{Place: k.place, File: file, ID: change.ID, Lines: change.Lines, Earlier: change.Earlier, Before: was, Written: now, State: present, Seen: seen}
		if c.Lines == "" {
			c.State = dropped
		}
		lines[i] = logLine{Copy: c, Write: true}
	}
	w := readWatch(k.dir)
	doubled, err := k.appendLog(lines)
	if err != nil {
		return err
	}
	w.add(k.dir, filepath.Join(k.canonDir(k.place), file))
	k.saveWatch(w)
	if doubled {
		_ = k.Review(ctx) // the copies stay if it fails
	}
	return nil
}

// CatchUp reviews the copies if anything but stet has changed their files. Call it
// before a write, which destroys the evidence of who made the previous change.
func (k *Keeper) CatchUp(ctx context.Context) error {
	if w := readWatch(k.dir); w.outdated(k.dir) || len(w) == 0 && hasLog(k.dir) {
		return k.Review(ctx)
	}
	return nil
}

// A Loss is an entry, or an edit of one, that only its copy still has.
type Loss struct {
	Copy
	CanonDir string // where it belongs: where it was or, if that worktree is gone, in this one
}

// Losses returns what was lost as of the last review, oldest first.
func (k *Keeper) Losses() []Loss {
	var losses []Loss
	for _, c := range k.copies {
		if c.State == lost {
			losses = append(losses, Loss{*c, cmp.Or(k.canonDir(c.Place), k.canonDir(Place{k.place.Worktree, c.Dir}))})
		}
	}
	return losses
}

// MarkReported records that the person knows of every loss.
func (k *Keeper) MarkReported() error {
	for _, c := range k.copies {
		c.Reported = c.State == lost
	}
	return k.save()
}

// Forget drops the copies of the given entries that are not in their files.
func (k *Keeper) Forget(ids ...string) error {
	if err := k.load(); err != nil {
		return err
	}
	unwanted := map[string]bool{}
	for _, id := range ids {
		unwanted[id] = true
	}
	k.copies = slices.DeleteFunc(k.copies, func(c *Copy) bool { return c.State != present && unwanted[c.ID] })
	return k.save()
}
