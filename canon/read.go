package canon

import (
	"errors"
	"io/fs"
	"math"
	"slices"
	"strings"

	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// A Listing is entries of one kind, with what was wrong in their file.
type Listing struct {
	Entries  []Entry
	Problems []Problem
}

// Entries returns every rule or note, by number. A missing file holds none.
func (s *Store) Entries(kind Kind) (Listing, error) {
	d, err := s.load(kind)
	if err != nil {
		return Listing{}, err
	}
	d.reportTail()
	list, _ := s.scoped(d)
	slices.SortStableFunc(list.Entries, func(a, b Entry) int { return a.N - b.N })
	return list, nil
}

// Find returns the entry with a number or an id. It fails with [ErrNotFound]
// or, if a merge gave two entries the number, with [ErrAmbiguous].
func (s *Store) Find(kind Kind, ref string) (Entry, error) {
	d, err := s.load(kind)
	if err != nil {
		return Entry{}, err
	}
	g, err := d.find(ref)
	if err != nil {
		return Entry{}, err
	}
	return g.versions[0], nil
}

// WasRemoved returns the ids that have a tombstone. A file that [Store.Entries]
// cannot read has none.
func (s *Store) WasRemoved(kind Kind) map[string]bool {
	removed := map[string]bool{}
	if d, err := s.load(kind); err == nil {
		for _, g := range d.groups {
			if g.removed {
				removed[g.id] = true
			}
		}
	}
	return removed
}

// A Filter selects entries by scope.
type Filter struct {
	Names    []string // entries whose globs cover one of these; see [Store.Names]
	Unscoped bool     // entries with no globs
	// Waiting lets those two pick the entries that wait for a command; see [Entry.Waits].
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
	case errors.Is(err, fs.ErrNotExist) && f.Unscoped: // asked once a context, which can afford to start git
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

// scoped lists a document's entries with their compiled scopes, and reports bad globs.
func (s *Store) scoped(d *document) (Listing, []*scope.Scope) {
	list := Listing{d.entries(), d.problems}
	if d.format > formatVersion {
		list.Problems = append(list.Problems, Problem{File: d.kind.shown(), Line: 1, Kind: NewerFormat, Message: "a newer stet wrote this file, so some of it may be missed; upgrade stet"})
	}
	compile := s.compiler()
	scopes := make([]*scope.Scope, len(list.Entries))
	for i, e := range list.Entries {
		var err error
		if scopes[i], err = compile(e.Globs); err != nil {
			list.Problems = append(list.Problems,
				Problem{File: d.kind.shown(), Line: e.Line, Kind: BadGlob, ID: e.ID, Message: string(d.kind) + " " + qualifier(s.origin) + e.Ref() + " has a " + plain.Clip(plain.Line(err.Error()), 200)})
		}
	}
	for i := range list.Problems {
		list.Problems[i].File = s.shown(d.kind)
	}
	return list, scopes
}

// compiler returns a function that compiles each list of globs once.
func (s *Store) compiler() func(globs []string) (*scope.Scope, error) {
	type compiled struct {
		scope *scope.Scope
		err   error
	}
	cache := map[string]compiled{}
	return func(globs []string) (*scope.Scope, error) {
		key := strings.Join(globs, "\n")
		c, ok := cache[key]
		if !ok {
			c.scope, c.err = scope.Compile(s.root, globs, s.IgnoresCase())
			cache[key] = c
		}
		return c.scope, c.err
	}
}

// A fileStyle is how a canon file was saved.
type fileStyle struct {
	encoding plain.Encoding
	lineEnd  string
}

// load parses a whole file. One that is missing or empty reads as a new one.
func (s *Store) load(kind Kind) (*document, error) {
	data, err := s.readFile(kind)
	if err != nil {
		return nil, err
	}
	d, _, err := s.parse(kind, data)
	return d, err
}

func (s *Store) readFile(kind Kind) ([]byte, error) {
	data, err := safefile.Read(s.File(kind), maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, s.CheckedOut()
	} else if err != nil {
		return nil, s.unreadable(kind, err)
	}
	return data, nil
}

func (s *Store) parse(kind Kind, data []byte) (*document, fileStyle, error) {
	text, encoding, err := plain.Decode(data)
	if err != nil {
		return nil, fileStyle{}, s.unreadable(kind, err)
	}
	if strings.Contains(text, "\r") && !strings.Contains(text, "\n") {
		return nil, fileStyle{}, s.unreadable(kind, errors.New("its lines end in CR alone; save it with LF or CRLF"))
	}
	if git.IsUnmadeLink(s.File(kind), text) {
		return nil, fileStyle{}, s.unreadable(kind, git.ErrUnmadeLink)
	}
	if text == "" {
		text = kind.intro()
	}
	return parseDocument(kind, splitLines(text)), fileStyle{encoding, plain.LineEnd(text)}, nil
}

func (s *Store) unreadable(kind Kind, err error) error {
	if errors.Is(err, safefile.ErrTooLarge) {
		return errorf(ErrUnreadable, "cannot read %s: it is over the limit of 32 MB", s.shown(kind))
	}
	return errorf(ErrUnreadable, "cannot read %s: %w", s.shown(kind), err)
}
