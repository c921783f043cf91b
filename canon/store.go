// Package canon stores a repository's notes, rules and open questions.
//
// Start with [Open], and write through [Store.Update]. Writers lock, then
// replace files by rename, so a reader needs no lock and never sees half an
// entry. docs/format.md describes the files.
package canon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stet/internal/safefile"
)

const dirName = ".stet"

// ErrNoProject reports a path with no .stet directory at or above it.
var ErrNoProject = errors.New("not in a stet project")

// A Store is one project, as seen from one checkout.
type Store struct {
	root  string
	dir   string
	state string

	caseOnce    sync.Once
	ignoresCase bool
	sources     sync.Map // see StillInSource
}

// Root returns the directory that scopes are relative to.
func (s *Store) Root() string { return s.root }

// Dir returns the directory that holds RULES.md and NOTES.md. For a linked
// worktree with no .stet of its own, that is the main checkout's.
func (s *Store) Dir() string { return s.dir }

// StateDir returns the directory that holds the queue and the journals, which
// all worktrees of a clone share.
func (s *Store) StateDir() string { return s.state }

// Open returns the nearest project at or above path, which need not exist.
func Open(path string) (*Store, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	stores, err := Enclosing(abs)
	if len(stores) == 0 && err == nil {
		stores, err = Enclosing(safefile.Resolve(abs))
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
// A project with an unsafe link is left out; if it is the nearest, that is [ErrLink].
// One that is among known is not checked for links again.
func Enclosing(path string, known ...*Store) (stores []*Store, err error) {
	for i, s := range candidates(path) {
		same := func(k *Store) bool { return k.root == s.root && k.dir == s.dir && k.state == s.state }
		if at := slices.IndexFunc(known, same); at >= 0 {
			stores = append(stores, known[at])
		} else if unsafe := s.checkLinks(); unsafe == nil {
			stores = append(stores, s)
		} else if i == 0 {
			err = unsafe
		}
	}
	return stores, err
}

func candidates(path string) []*Store {
	var dirs []string
	var top, mainTop string
	for dir := filepath.Clean(path); mainTop == ""; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		top, mainTop = dir, mainCheckout(dir)
		if dir == filepath.Dir(dir) {
			break
		}
	}
	var stores []*Store
	for _, dir := range dirs {
		own := filepath.Join(dir, dirName)
		shared := own
		if mainTop != "" {
			shared = filepath.Join(mainTop, strings.TrimPrefix(dir, top), dirName)
		}
		switch hasOwn, hasShared := isDir(own), shared != own && isDir(shared); {
		case hasOwn && hasShared:
			stores = append(stores, &Store{root: dir, dir: own, state: shared})
		case hasOwn:
			stores = append(stores, &Store{root: dir, dir: own, state: own})
		case hasShared:
			stores = append(stores, &Store{root: dir, dir: shared, state: shared})
		}
	}
	return stores
}

// mainCheckout returns the main checkout if dir is the top of a linked
// worktree. For the worktrees of a bare clone it returns the git directory.
func mainCheckout(dir string) string {
	follow := func(base, file, prefix string) string {
		data, err := safefile.Read(filepath.Join(base, file), 4096)
		target, ok := strings.CutPrefix(strings.TrimSpace(string(data)), prefix)
		if err != nil || !ok {
			return ""
		}
		if !filepath.IsAbs(target) {
			return filepath.Join(base, target)
		}
		return filepath.Clean(target)
	}
	if info, err := os.Stat(filepath.Join(dir, ".git")); err != nil || info.IsDir() {
		return ""
	}
	gitDir := follow(dir, ".git", "gitdir: ")
	if gitDir == "" {
		return ""
	}
	common := follow(gitDir, "commondir", "") // a submodule has none
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	return common
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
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

// A Tx changes a store while holding its lock. Each call is durable when it
// returns; an error in a later call does not undo it.
type Tx struct {
	s *Store
}

func (s *Store) lockFile() string { return filepath.Join(s.state, "write.lock") }

// Update runs fn as the clone's only writer. Calls must not nest.
func (s *Store) Update(ctx context.Context, fn func(*Tx) error) error {
	unlock, err := safefile.Lock(ctx, s.lockFile())
	if err != nil {
		return err
	}
	defer unlock()
	safefile.Sweep(s.dir)
	tx := &Tx{s}
	for _, id := range s.marked(Pending) {
		tx.finish(id)
	}
	return fn(tx)
}
