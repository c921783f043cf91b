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

// A wanted is an anchor that was not where its scope first suggests.
type wanted struct {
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
	var missing []*wanted
	for _, note := range notes {
		if note.Anchor == "" {
			continue
		}
		f := NewFinder(store) // one for each, so that no text is kept
		w := &wanted{note: note, scope: f.scopeOf(note), squeezed: squeeze(nil, []byte(note.Anchor))}
		if len(note.Globs) == 1 && safefile.IsFile(filepath.Join(store.Root(), note.Globs[0])) {
			text := f.Text(note.Globs[0])
			w.place.File, w.place.Line, w.unsure = note.Globs[0], text.line(note.Anchor), text.unknown
		} else if walks++; walks <= maxWalks {
			w.place, _ = f.inScope(note.Anchor, w.scope)
		}
		if w.place.Line > 0 {
			places[note.ID] = w.place
		} else {
			w.place, missing = Place{}, append(missing, w)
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
func (f *Finder) searchAll(ctx context.Context, files []string, missing []*wanted) {
	var ends gramSet // an anchor's end says more than its start, which is often a keyword
	byEnd := map[uint64][]*wanted{}
	var short []*wanted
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
		found := func(w *wanted) {
			mu.Lock()
			defer mu.Unlock()
			w.saw(name, text)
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

// saw records a file that holds the anchor. One in scope wins, then the first by name.
func (w *wanted) saw(name string, text *Text) {
	had, moved := w.place, !w.scope.Match(name)
	if had.File == "" || had.Moved && !moved || had.Moved == moved && name < had.File {
		w.place = Place{File: name, Line: text.line(w.note.Anchor), Moved: moved}
	}
	w.place.Ambiguous = w.place.Moved && (had.Ambiguous || had.File != "" && had.File != name)
}
