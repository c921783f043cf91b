package canon

import (
	"fmt"
	"path/filepath"
	"slices"

	"stet/internal/git"
	"stet/internal/safefile"
	"stet/internal/session"
)

// Open returns the nearest project at or above path, which need not exist.
func Open(path string) (*Store, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	stores, err := Enclosing(abs)
	if len(stores) == 0 && err == nil {
		if resolved := safefile.Resolve(abs); resolved != abs {
			stores, err = Enclosing(resolved)
		}
	}
	if err != nil {
		return nil, err
	} else if len(stores) == 0 {
		return nil, fmt.Errorf("%w: no %s at or above %s", ErrNoProject, dirName, abs)
	}
	return stores[0], nil
}

// Enclosing returns every project around an absolute path, nearest first.
// The search ends at the top of a linked worktree, wherever that is kept.
// A project with an unsafe link is left out; if it is the nearest, that is the error.
// One that is among known is not checked again. A queue that git work took away is put back.
func Enclosing(path string, known ...*Store) (stores []*Store, err error) {
	for i, s := range candidates(path) {
		same := func(k *Store) bool { return k.root == s.root && k.dir == s.dir && k.state == s.state }
		if at := slices.IndexFunc(known, same); at >= 0 {
			stores = append(stores, known[at])
		} else if unsafe := s.checkLinks(); unsafe == nil {
			s.repairQueue()
			stores = append(stores, s)
		} else if i == 0 {
			err = unsafe
		}
	}
	return stores, err
}

// checkLinks refuses a store whose links, which may have come with a clone,
// would take stet out of the project. Directories that stet sweeps and moves
// things in may not be links at all. The files in those are read and written
// with [safefile.ReadOwn] and [safefile.WriteOwn].
func (s *Store) checkLinks() error {
	leadsOut := func(path string) bool {
		within := func(root string) bool { return safefile.Within(git.Bounds(root), path) }
		return safefile.IsLink(path) && !within(s.root) && !within(filepath.Dir(s.state))
	}
	for _, dir := range slices.Compact([]string{s.dir, s.state}) {
		for _, name := range []string{"", Rule.file(), Note.file(), ".gitignore", ".gitattributes"} {
			if path := filepath.Join(dir, name); leadsOut(path) {
				return fmt.Errorf("%s is a link that leads out of the project's files, so the project is not used; remove the link, or put a copy in its place", path)
			}
		}
	}
	own := append(session.Dirs(s.state), s.ItemDir(Pending, ""), s.ItemDir(Decided, ""), s.ItemDir(Discarded, ""), s.lockFile())
	if i := slices.IndexFunc(own, safefile.IsLink); i >= 0 {
		return fmt.Errorf("%s is a link, which stet never makes, so the project is not used; remove the link", own[i])
	}
	return nil
}
