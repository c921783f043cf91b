// Package anchor finds the piece of code that a note is tied to.
//
// Start with [Locate], which searches the whole project.
// [Finder.Near] is for the hook, and looks at a bounded number of files.
// Neither calls a note stale on a search that was cut short.
package anchor

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"stet/canon"
	"stet/internal/files"
	"stet/internal/scope"
)

// A Place is where an anchor is. The zero Place says that this is not known.
type Place struct {
	File  string
	Line  int
	Moved bool // it is found only outside the note's globs
	// Ambiguous says that it has moved, but is in several files; File is one of them.
	Ambiguous bool
	Stale     bool // it is gone
}

const (
	maxNearFiles = 200
	maxSiblings  = 50
)

// A Finder looks for anchors in one project, reading each file once.
type Finder struct {
	store *canon.Store
	texts map[string]*Text
	notes func() (fs.FileInfo, error) // of NOTES.md
}

// NewFinder returns a finder for a store's project.
func NewFinder(store *canon.Store) *Finder {
	notes := sync.OnceValues(func() (fs.FileInfo, error) { return os.Stat(store.File(canon.Note)) })
	return &Finder{store, map[string]*Text{}, notes}
}

// Text returns the text of a file, by its name from the root.
func (f *Finder) Text(name string) *Text {
	if f.texts[name] == nil {
		f.texts[name] = f.newText(name)
	}
	return f.texts[name]
}

func (f *Finder) scopeOf(note canon.Entry) *scope.Scope {
	s, _ := scope.Compile(f.store.Root(), note.Globs, f.store.IgnoresCase())
	return s
}

// Near places a note's anchor for a reader of one file, known by names. It
// reports false if the note is not about that file: its scope is elsewhere, and
// its anchor has not moved here.
func (f *Finder) Near(note canon.Entry, names []string) (place Place, applies bool) {
	covered := f.scopeOf(note)
	inScope := slices.ContainsFunc(names, covered.Match)
	line := f.Text(names[0]).line(note.Anchor)
	switch {
	case line > 0 && inScope:
		return Place{File: names[0], Line: line}, true
	case !inScope && (line == 0 || !followable(note.Anchor)):
		return Place{}, false
	}
	place, sure := f.searchScope(note.Anchor, covered)
	if place.File != "" || !sure {
		return place, inScope
	}
	if line > 0 {
		return Place{File: names[0], Line: line, Moved: true}, true
	}
	dir := path.Dir(names[0])
	entries, _ := os.ReadDir(filepath.Join(f.store.Root(), dir))
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !followable(note.Anchor) || path.Ext(e.Name()) != path.Ext(names[0]) })
	for _, e := range entries[:min(len(entries), maxSiblings)] {
		name := path.Join(dir, e.Name())
		if line := f.Text(name).line(note.Anchor); line > 0 {
			return Place{File: name, Line: line, Moved: true}, true
		}
	}
	return Place{Stale: true}, true
}

// Follow keeps the notes that apply to a file, with the stale ones last, and says where their anchors are.
func (f *Finder) Follow(notes []canon.Entry, names []string) (kept []canon.Entry, places map[string]Place) {
	var stale []canon.Entry
	for _, note := range notes {
		place, applies := Place{}, true
		if note.Anchor != "" {
			place, applies = f.Near(note, names)
			if places == nil {
				places = map[string]Place{}
			}
			places[note.ID] = place
		}
		if place.Stale {
			stale = append(stale, note)
		} else if applies {
			kept = append(kept, note)
		}
	}
	return append(kept, stale...), places
}

// followable reports whether an anchor is long enough to be looked for outside its scope.
func followable(anchor string) bool { return len(squeeze(nil, []byte(anchor))) >= gram }

// searchScope looks for an anchor in a scope's files. If it finds none, sure says that all of them were read.
func (f *Finder) searchScope(anchor string, covered *scope.Scope) (place Place, sure bool) {
	var mu sync.Mutex
	var names []string
	seen := 0
	sure = files.Walk(f.store.Root(), covered.Bases(), time.Now().Add(100*time.Millisecond), func(name string) bool {
		mu.Lock()
		defer mu.Unlock()
		seen++
		if covered.Match(name) {
			names = append(names, name)
		}
		return len(names) <= maxNearFiles && seen <= 10*maxNearFiles
	})
	slices.Sort(names)
	for _, name := range names {
		text := f.Text(name)
		if line := text.line(anchor); line > 0 {
			return Place{File: name, Line: line}, true
		}
		sure = sure && !text.unknown
	}
	return Place{}, sure
}
