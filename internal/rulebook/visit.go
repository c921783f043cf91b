package rulebook

import (
	"errors"
	"path/filepath"

	"stet/canon"
	"stet/internal/git"
	"stet/internal/profile"
	"stet/internal/session"
)

// Personal rules also hold in a checkout that has no .stet, and may be someone
// else's. stet is a visitor there: what it would keep in .stet, it keeps in the
// person's data directory.

const visitsDir = "visits"

// Visit returns the store for a path that is in no project, or nil if it is in
// no git checkout either, or the person has no rules of their own.
func Visit(path string) *canon.Store {
	if !HasPersonal() {
		return nil
	}
	data, err := profile.Dir()
	top := git.Top(path)
	if err != nil || top == "" {
		return nil
	}
	dir := filepath.Join(data, visitsDir, filepath.Base(top)+"-"+session.Digest(top))
	return canon.Unstarted(top).Source("", dir, dir)
}

// IsVisit reports whether a store came from [Visit].
func IsVisit(store *canon.Store) bool {
	return filepath.Base(store.Dir()) != ".stet" && filepath.Base(filepath.Dir(store.Dir())) == visitsDir
}

// StoreAt is [canon.Open], or else [Visit].
func StoreAt(path string) (*canon.Store, error) {
	store, err := canon.Open(path)
	if !errors.Is(err, canon.ErrNoProject) {
		return store, err
	}
	abs, _ := filepath.Abs(path) // as Open has done
	if visit := Visit(abs); visit != nil {
		return visit, nil
	}
	return nil, err
}
