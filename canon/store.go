package canon

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"stet/internal/git"
	"stet/internal/index"
	"stet/internal/safefile"
	"stet/internal/scope"
)

const dirName = ".stet"

// A Store is one project, as seen from one checkout.
type Store struct {
	root   string
	dir    string
	state  string
	backup string // the queue's copy in the git directory; empty without git
	git    git.Checkout

	origin string // empty for the project itself; see Source

	onBackup atomic.Bool // git has taken the queue, so its backup is used instead

	lastIndex atomic.Pointer[index.Index]

	caseOnce    sync.Once
	ignoresCase bool
}

// Root returns the directory that scopes are relative to.
func (s *Store) Root() string { return s.root }

// Dir returns the directory that holds RULES.md and NOTES.md. For a linked
// worktree with no canon of its own, that is the main checkout's.
func (s *Store) Dir() string { return s.dir }

// StateDir returns the directory that holds the queue and the journals, which
// all worktrees of a clone share. It is in the git directory if the clone is
// bare, and while a stash holds the queue.
func (s *Store) StateDir() string {
	if s.onBackup.Load() {
		return s.backup
	}
	return s.state
}

// Rel returns path, which is absolute or relative to the root, in the form that
// scopes are matched against. It reports false for a path outside the project.
func (s *Store) Rel(path string) (string, bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.root, path)
	}
	rel, err := filepath.Rel(s.root, path)
	if err != nil || !filepath.IsLocal(rel) {
		rel, err = filepath.Rel(safefile.Resolve(s.root), safefile.Resolve(path))
	}
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Names returns the names that scopes are matched against for path: as given
// and, if that differs, with symlinks resolved. Names outside the project are left out.
func (s *Store) Names(path string) []string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.root, path)
	}
	var names []string
	for _, p := range []string{path, safefile.Resolve(path)} {
		if rel, ok := s.Rel(p); ok && (len(names) == 0 || names[0] != rel) {
			names = append(names, rel)
		}
	}
	return names
}

// IgnoresCase reports whether the project's filesystem ignores case in names.
func (s *Store) IgnoresCase() bool {
	s.caseOnce.Do(func() { s.ignoresCase = s.probeCase() })
	return s.ignoresCase
}

func (s *Store) probeCase() bool {
	upper, err := os.Stat(filepath.Join(filepath.Dir(s.dir), strings.ToUpper(dirName)))
	if err != nil {
		return false
	}
	lower, err := os.Stat(s.dir)
	return err == nil && os.SameFile(upper, lower)
}

// Covers reports whether globs cover any of names; see [Store.Names]. No globs
// cover nothing. The error names the globs that cannot be used.
func (s *Store) Covers(globs, names []string) (bool, error) {
	if len(globs) == 0 {
		return false, nil
	}
	compiled, err := scope.Compile(s.root, globs, s.IgnoresCase())
	for _, name := range names {
		if compiled.Match(name) {
			return true, err
		}
	}
	return false, err
}
