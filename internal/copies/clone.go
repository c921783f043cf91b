package copies

import (
	"os"
	"path/filepath"

	"stet/internal/safefile"
)

// A clone is a repository, as seen from one .stet directory. It is found without git.
type clone struct {
	common string // git's directory for all worktrees; empty if there is no git
	top    string // of this checkout
	place  Place
}

func cloneAround(canonDir string) clone {
	root := filepath.Dir(canonDir)
	top := safefile.CheckoutTop(root)
	if top == "" {
		return clone{top: root, place: Place{Dir: filepath.Base(canonDir)}}
	}
	rel, _ := filepath.Rel(top, canonDir)
	checkout, _ := safefile.CheckoutAt(top)
	c := clone{common: checkout.Common, top: top, place: Place{Dir: rel}}
	if checkout.Linked() {
		c.place.Worktree = filepath.Base(checkout.GitDir)
	}
	return c
}

func (c clone) home() string { return filepath.Join(c.common, "stet", "entries") }

func (c clone) gitDir(worktree string) string {
	if worktree == "" {
		return c.common
	}
	return filepath.Join(c.common, "worktrees", worktree)
}

// topOf returns the top of a checkout, or "" if it is gone.
func (c clone) topOf(worktree string) string {
	switch {
	case worktree == c.place.Worktree:
		return c.top
	case worktree == "" && filepath.Base(c.common) == ".git":
		return filepath.Dir(c.common)
	case worktree == "": // as in a submodule; package canon leaves this note
		return safefile.PathIn(filepath.Join(c.common, "stet", "main"), "")
	default:
		if link := safefile.PathIn(filepath.Join(c.gitDir(worktree), "gitdir"), ""); link != "" && safefile.Exists(link) {
			return filepath.Dir(link)
		}
	}
	return ""
}

// canonDir returns the path of a place, or "" if its checkout is gone.
func (c clone) canonDir(p Place) string {
	if top := c.topOf(p.Worktree); top != "" {
		return filepath.Join(top, p.Dir)
	}
	return ""
}

// worktrees returns the names of the checkouts that are there.
func (c clone) worktrees() (names []string) {
	if c.topOf("") != "" {
		names = append(names, "")
	}
	linked, _ := os.ReadDir(filepath.Join(c.common, "worktrees"))
	for _, e := range linked {
		if c.topOf(e.Name()) != "" {
			names = append(names, e.Name())
		}
	}
	return names
}

// gitPath returns a file's path as git knows it, which for a link is its target's.
func (c clone) gitPath(p Place, file string) string {
	path := filepath.Join(p.Dir, file)
	if top := c.topOf(p.Worktree); top != "" {
		if rel, err := filepath.Rel(safefile.Resolve(top), safefile.Resolve(filepath.Join(top, path))); err == nil && filepath.IsLocal(rel) {
			path = rel
		}
	}
	return filepath.ToSlash(path)
}
