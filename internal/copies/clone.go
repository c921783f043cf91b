package copies

import (
	"path/filepath"

	"stet/internal/git"
	"stet/internal/safefile"
)

// A clone is a repository, as seen from one .stet directory. It is found without git.
type clone struct {
	git.Checkout // without git, it has only a Top
	place        Place
}

func cloneAround(canonDir string) clone {
	root := filepath.Dir(canonDir)
	checkout, ok := git.Around(root)
	if !ok {
		return clone{git.Checkout{Top: root}, Place{Dir: filepath.Base(canonDir)}}
	}
	rel, _ := filepath.Rel(checkout.Top, canonDir)
	return clone{checkout, Place{Worktree: checkout.Worktree(), Dir: rel}}
}

func (c clone) copiesDir() string { return filepath.Join(c.Common, "stet", "entries") }

// canonDir returns the path of a place, or "" if its checkout is gone.
func (c clone) canonDir(p Place) string {
	if top := c.Sibling(p.Worktree).Top; top != "" {
		return filepath.Join(top, p.Dir)
	}
	return ""
}

// gitPath returns a file's path as git knows it, which for a link is its target's.
func (c clone) gitPath(p Place, file string) string {
	path := filepath.Join(p.Dir, file)
	if top := c.Sibling(p.Worktree).Top; top != "" {
		if rel, err := filepath.Rel(safefile.Resolve(top), safefile.Resolve(filepath.Join(top, path))); err == nil && filepath.IsLocal(rel) {
			path = rel
		}
	}
	return filepath.ToSlash(path)
}
