package sweep

import (
	"context"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/files"
	"stet/internal/git"
	"stet/internal/safefile"
)

// selectFiles returns the files to check, having loaded every project that they are or were in.
func (s *sweep) selectFiles(ctx context.Context, opts Options) ([]git.Version, error) {
	versions, err := s.list(ctx, opts)
	if err != nil {
		return nil, err
	}
	if len(opts.Paths) > 0 {
		if versions, err = s.narrow(versions, opts); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(versions, func(v git.Version) bool {
		if s.outOfTime() {
			return true
		}
		s.projectOf(v.OldPath) // loads it now, since later calls run in parallel
		p := s.projectOf(v.Path)
		return p == nil || !p.checks.Governs(v.Path[len(p.prefix):])
	}), nil
}

func inCanon(v git.Version) bool { return strings.Contains("/"+v.Path, "/.stet/") }

// list returns the files that opts ask for, before they are narrowed to its paths.
func (s *sweep) list(ctx context.Context, opts Options) (versions []git.Version, err error) {
	whole := opts.Base == "" && !opts.Staged
	_, noProjectErr := canon.Open(s.root)
	if opts.Unstarted {
		s.projects["."] = s.load(canon.Unstarted(s.root), "")
		noProjectErr = nil
	}
	if s.checkout, err = git.Open(s.root); err != nil {
		if noProjectErr != nil {
			return nil, noProjectErr
		} else if !whole {
			return nil, fmt.Errorf("%w, so there is nothing to compare with; check every file with: stet check", err)
		}
		s.projectIn(".") // loads it
		return s.walk(), nil
	}
	s.prefix = s.checkout.Prefix
	s.projectIn(".") // loads it
	if whole || noProjectErr != nil {
		if versions, err = s.checkout.All(ctx); err != nil {
			return nil, fmt.Errorf("cannot list the files: %w", err)
		}
	}
	// A git hook runs at the top of the checkout, which need not be a project itself.
	if noProjectErr != nil && !s.loadNested(versions) {
		return nil, noProjectErr
	}
	switch {
	case opts.Staged:
		return s.checkout.Staged(ctx)
	case !whole:
		versions, err = s.checkout.Since(ctx, opts.Base)
	case len(versions) == 0: // git ignores the whole project
		versions = s.walk()
	}
	for _, complaint := range slices.Compact(s.checkout.Unreadable) {
		s.failf("git %s", complaint)
	}
	return versions, err
}

// loadNested loads the projects below the root, and reports whether there are any.
func (s *sweep) loadNested(versions []git.Version) (found bool) {
	for _, v := range versions {
		if inCanon(v) && s.projectOf(v.Path) != nil {
			found = true
		}
	}
	return found
}

// walk lists the files on disk, for when git cannot.
func (s *sweep) walk() (versions []git.Version) {
	names, _, errs := files.Below(s.root, ".", math.MaxInt)
	for _, err := range errs {
		s.failf("cannot list the files: %v", err)
	}
	for _, name := range names {
		versions = append(versions, git.Version{Path: name})
	}
	return versions
}

// narrow keeps the files at or below the paths that were named.
func (s *sweep) narrow(versions []git.Version, opts Options) ([]git.Version, error) {
	key := filepath.ToSlash
	if canon.Unstarted(s.root).IgnoresCase() {
		key = func(name string) string { return strings.ToLower(filepath.ToSlash(name)) }
	}
	root := safefile.Resolve(s.root)
	named := make([]bool, len(versions))
	below := map[string][]int{} // the versions at or below each path
	for i, v := range versions {
		for place := key(v.Path); place != "."; place = path.Dir(place) {
			below[place] = append(below[place], i)
		}
		below["."] = append(below["."], i)
	}
	for _, given := range opts.Paths {
		abs, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		rel, err := filepath.Rel(root, safefile.Resolve(abs))
		if err != nil || !filepath.IsLocal(rel) {
			return nil, fmt.Errorf("%s is outside the project at %s", Show(given), s.root)
		}
		s.places = append(s.places, key(rel))
		listed := len(below[key(rel)]) > 0
		for _, i := range below[key(rel)] {
			named[i] = true
		}
		if _, err := os.Lstat(given); err != nil && (!listed || !opts.Staged) {
			return nil, fmt.Errorf("there is no file or directory %s", Show(given))
		} else if !listed && opts.Base == "" && !opts.Staged {
			s.Warnings = append(s.Warnings, Show(given)+" was not checked: it is ignored, empty or another repository's")
		}
	}
	var kept []git.Version
	for i, v := range versions {
		if named[i] {
			kept = append(kept, v)
		}
	}
	return kept, nil
}
