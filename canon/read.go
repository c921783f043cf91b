package canon

import (
	"errors"
	"io/fs"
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

// scoped lists a document's entries with their compiled scopes, and reports bad globs.
func (s *Store) scoped(d *document) (Listing, []*scope.Scope) {
	list := Listing{d.entries(), d.problems}
	if d.format > formatVersion {
		list.Problems = append(list.Problems, Problem{File: d.kind.displayName(), Line: 1, Kind: NewerFormat, Message: "a newer stet wrote this file, so some of it may be missed; upgrade stet"})
	}
	compile := s.compiler()
	scopes := make([]*scope.Scope, len(list.Entries))
	for i, e := range list.Entries {
		var err error
		if scopes[i], err = compile(e.Globs); err != nil {
			list.Problems = append(list.Problems,
				Problem{File: d.kind.displayName(), Line: e.Line, Kind: BadGlob, ID: e.ID, Message: string(d.kind) + " " + qualifier(s.origin) + e.Ref() + " has a " + plain.Clip(plain.Line(err.Error()), 200)})
		}
	}
	for i := range list.Problems {
		list.Problems[i].File = s.displayName(d.kind)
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
		return errorf(ErrUnreadable, "cannot read %s: it is over the limit of 32 MB", s.displayName(kind))
	}
	return errorf(ErrUnreadable, "cannot read %s: %w", s.displayName(kind), err)
}
