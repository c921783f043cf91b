package canon

import (
	"errors"
	"io/fs"
	"math"
	"slices"

	"stet/internal/safefile"
)

// A Filter selects entries by scope.
type Filter struct {
	Names    []string // entries whose globs cover one of these; see [Store.Names]
	Unscoped bool     // entries with no globs
	// Waiting lets Names and Unscoped also pick the entries that wait for a command; see [Entry.Waits].
	Waiting bool
	// Programs also picks the entries that come with or forbid a command of one
	// of these programs, whatever their scope. "stop" picks those for a turn's end.
	Programs []string
	// Errors, if set, also picks the notes whose error text it accepts.
	Errors func(text []byte) bool
	// Anchored, if set, also picks the notes whose anchor it accepts, as the closest fit.
	Anchored       func(anchor []byte) bool
	Checks         bool // also the rules that have a pattern, whatever their scope
	UnscopedChecks bool // or only those of them with no globs
	// Steps also picks the rules that protect files, pair them, or need a command.
	Steps bool
	// Refs also picks the entries with one of these numbers or ids.
	Refs map[string]bool
	// Source also picks the rules that were imported from this file.
	Source   string
	BadGlobs bool // has no effect: unusable globs are always reported
}

// Select returns the entries that f picks, most specific scope first, then
// newest first, and the problems of the whole file. It goes through an index,
// and renews one that is stale.
func (s *Store) Select(kind Kind, f Filter) (Listing, error) {
	if list, err := s.lookUp(kind, f); err == nil {
		return s.pick(kind, list, f), nil
	}
	data, err := safefile.Read(s.File(kind), maxFileBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.Unscoped && s.origin == FromUser && safefile.IsLink(s.File(kind)):
		return Listing{}, s.unreadable(kind, errors.New("it is a link to a file that is not there"))
	case errors.Is(err, fs.ErrNotExist) && f.Unscoped: // the hook asks this only once a context, so it can afford to start git
		return Listing{}, s.CheckedOut()
	case errors.Is(err, fs.ErrNotExist):
		return Listing{}, nil
	case err != nil:
		return Listing{}, s.unreadable(kind, err)
	}
	d, _, err := s.parse(kind, data)
	if err != nil {
		return Listing{}, err
	}
	list, scopes := s.scoped(d)
	s.saveIndex(kind, data, list, scopes, nil)
	return s.pick(kind, list, f), nil
}

// pick returns the entries of list that f selects, the best fit first.
func (s *Store) pick(kind Kind, list Listing, f Filter) Listing {
	compile := s.compiler()
	type ranked struct{ index, fit int }
	var picked []ranked
	for i, e := range list.Entries {
		fit := -1
		if len(e.Globs) == 0 && f.Unscoped {
			fit = 0
		} else if len(e.Globs) > 0 && len(f.Names) > 0 {
			covered, _ := compile(e.Globs)
			for _, name := range f.Names {
				fit = max(fit, covered.Specificity(name))
			}
		}
		if !f.Waiting && (kind == Rule && e.Waits() || kind == Note && len(e.Globs) == 0 && (e.Waits() || e.Error != "")) {
			fit = -1
		}
		if f.picksProgram(&e) || e.Error != "" && f.Errors != nil && f.Errors([]byte(e.Error)) {
			fit = max(fit, 0)
		}
		if e.Enforced() && (f.Checks || f.UnscopedChecks && len(e.Globs) == 0) || f.Refs[e.ID] || f.Refs[e.Ref()] || f.Source != "" && f.Source == e.Source {
			fit = max(fit, 0)
		}
		if f.Steps && e.HasSteps() {
			fit = max(fit, 0)
		}
		if e.Anchor != "" && f.Anchored != nil && f.Anchored([]byte(e.Anchor)) {
			fit = math.MaxInt32
		}
		if fit >= 0 {
			picked = append(picked, ranked{i, fit})
		}
	}
	slices.SortFunc(picked, func(a, b ranked) int {
		x, y := &list.Entries[a.index], &list.Entries[b.index]
		switch {
		case a.fit != b.fit:
			return b.fit - a.fit
		case x.unnumbered != y.unnumbered && x.unnumbered:
			return -1
		case x.unnumbered != y.unnumbered:
			return 1
		case x.N != y.N && !x.unnumbered:
			return y.N - x.N
		}
		return b.index - a.index
	})
	entries := make([]Entry, len(picked))
	for i, p := range picked {
		entries[i] = list.Entries[p.index]
	}
	return Listing{entries, list.Problems}
}
