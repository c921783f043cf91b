package anchor

import (
	"bytes"
	"context"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"stet/canon"
	"stet/internal/safefile"
	"stet/internal/scope"
)

// A missingAnchor is an anchor that a quick look in its note's scope did not find.
type missingAnchor struct {
	note     canon.Entry
	scope    *scope.Scope
	squeezed []byte
	place    Place
	unsure   bool
}

// Locate returns the place of each note that has an anchor, by id. It calls
// allFiles, for the project's files from its root, only if it has to search them.
func Locate(ctx context.Context, store *canon.Store, notes []canon.Entry, allFiles func() []string) map[string]Place {
	const maxWalks = 50 // beyond that, one pass over everything is quicker
	places, walks := map[string]Place{}, 0
	var missing []*missingAnchor
	for _, note := range notes {
		if note.Anchor == "" {
			continue
		}
		f := NewFinder(store) // one for each, so that no text is kept
		w := &missingAnchor{note: note, scope: f.scopeOf(note), squeezed: squeeze(nil, []byte(note.Anchor))}
		if len(note.Globs) == 1 && safefile.IsFile(filepath.Join(store.Root(), note.Globs[0])) {
			text := f.Text(note.Globs[0])
			w.place = Place{File: note.Globs[0], Line: text.line(note.Anchor)}
			w.unsure = text.unknown
		} else if walks < maxWalks {
			walks++
			w.place, _ = f.searchScope(note.Anchor, w.scope)
		}
		if w.place.Line > 0 {
			places[note.ID] = w.place
		} else {
			w.place = Place{}
			missing = append(missing, w)
		}
	}
	if len(missing) == 0 {
		return places
	}
	NewFinder(store).searchAll(ctx, allFiles(), missing)
	for _, w := range missing {
		w.place.Stale = w.place.File == "" && !w.unsure && ctx.Err() == nil
		places[w.note.ID] = w.place
	}
	return places
}

// searchAll reads every file once, looking for all the anchors together.
func (f *Finder) searchAll(ctx context.Context, files []string, missing []*missingAnchor) {
	var ends gramSet // an anchor's end says more than its start, which is often a keyword
	byEnd := map[uint64][]*missingAnchor{}
	var short []*missingAnchor
	for _, w := range missing {
		if len(w.squeezed) < gram {
			short = append(short, w)
			continue
		}
		end := w.squeezed[len(w.squeezed)-gram:]
		ends.add(end)
		byEnd[gramOf(end)] = append(byEnd[gramOf(end)], w)
	}

	var next atomic.Int64
	var mu sync.Mutex
	var workers sync.WaitGroup
	search := func(name string) {
		text := f.newText(name)
		text.load()
		found := func(w *missingAnchor) {
			mu.Lock()
			defer mu.Unlock()
			w.foundIn(name, text)
		}
		for i := 0; i+gram <= len(text.squeezed); i++ {
			if !ends.has(text.squeezed[i:]) {
				continue
			}
			for _, w := range byEnd[gramOf(text.squeezed[i:])] {
				if bytes.HasSuffix(text.squeezed[:i+gram], w.squeezed) {
					found(w)
				}
			}
		}
		for _, w := range short {
			if bytes.Contains(text.squeezed, w.squeezed) && w.scope.Match(name) {
				found(w)
			}
		}
	}
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; int(i) < len(files) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if !strings.Contains("/"+files[i], "/.stet/") { // questions and other projects' notes quote code
					search(files[i])
				}
			}
		})
	}
	workers.Wait()
}

// foundIn records a file that holds the anchor. One in scope wins, then the first by name.
func (w *missingAnchor) foundIn(name string, text *Text) {
	had := w.place
	moved := !w.scope.Match(name)
	if had.File == "" || had.Moved && !moved || had.Moved == moved && name < had.File {
		w.place = Place{File: name, Line: text.line(w.note.Anchor), Moved: moved}
	}
	w.place.Ambiguous = w.place.Moved && (had.Ambiguous || had.File != "" && had.File != name)
}
