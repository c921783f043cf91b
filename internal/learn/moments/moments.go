// Package moments stores what a person has said to their assistants. A moment is
// a [history.Turn] in this store, where it outlasts the history that it came from.
//
// Start with [Open]. The store is one private file, replaced by rename under a
// lock, so a killed or concurrent run leaves it whole.
package moments

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"stet/internal/learn/history"
	"stet/internal/safefile"
)

// Options are all optional. Calls of Progress and Warn do not overlap.
type Options struct {
	ReadOnly bool                  // read what is new, but write nothing
	Progress func(done, total int) // counts the files that have to be read
	Warn     func(string)
}

// A Store is the moments as they stood when it was opened.
type Store struct {
	header header
	body   []byte         // the moments and their copies, undecoded
	turns  []history.Turn // instead of body, if Open had to decode them
}

// Stamp changes exactly when the set of moments does.
func (s *Store) Stamp() string { return s.header.Stamp }

// Turns returns the moments, oldest first.
func (s *Store) Turns() ([]history.Turn, error) {
	if s.turns != nil {
		return slices.Clone(s.turns[:s.header.Count]), nil
	}
	return decodeTurns(s.body, s.header.Count)
}

// Open brings the store in dir up to date with the history below from, or with
// every assistant's own if from is empty. It reads only the files that are new
// or have changed, each whole, since a later line can alter an earlier turn.
// What came from a file that is now deleted or empty is kept.
func Open(ctx context.Context, dir, from string, opts Options) (*Store, error) {
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}
	files, err := history.Find(from, opts.Warn)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "moments.jsonl")
	s, damage := load(path)
	if unchanged, changed := s.compare(files); damage == nil && len(changed) == 0 {
		return s.checked(unchanged, opts.Warn)
	}
	if !opts.ReadOnly {
		unlock, err := lock(ctx, dir)
		if err != nil {
			return nil, err
		}
		defer unlock()
		s, damage = load(path) // another run may have got there first
	}
	if damage != nil {
		opts.Warn("the store of moments is damaged (" + damage.Error() + "); rebuilding it from the history that remains")
	}
	summaries, changed := s.compare(files)
	read, err := readAll(ctx, changed, opts)
	if err != nil {
		return nil, err
	}
	for _, c := range read {
		summaries = append(summaries, c.FileSummary)
	}
	if len(read) > 0 || damage != nil {
		if err := s.merge(read); err != nil {
			return nil, err
		}
		s.header.Reader = history.Version()
		s.header.Files = summaries
		if !opts.ReadOnly {
			if err := s.save(path); err != nil {
				return nil, err
			}
		}
	}
	return s.checked(summaries, opts.Warn)
}

// checked returns the store if there is something to learn from, and otherwise the error of
// [history.CheckFormat].
func (s *Store) checked(summaries []history.FileSummary, warn func(string)) (*Store, error) {
	err := history.CheckFormat(summaries, warn)
	if err == nil || errors.Is(err, history.ErrNoHistory) && s.header.Count > 0 {
		return s, nil
	}
	return nil, err
}

// compare splits files into those that are unchanged since they were read, and the rest.
func (s *Store) compare(files []history.File) (unchanged []history.FileSummary, changed []history.File) {
	known := map[history.File]history.FileSummary{}
	if s.header.Reader == history.Version() {
		for _, y := range s.header.Files {
			known[y.File] = y
		}
	}
	for _, f := range files {
		if y, ok := known[f]; ok {
			unchanged = append(unchanged, y)
		} else {
			changed = append(changed, f)
		}
	}
	return unchanged, changed
}

func readAll(ctx context.Context, files []history.File, opts Options) (read []history.Conversation, err error) {
	var mu sync.Mutex
	warn := func(warning string) {
		mu.Lock()
		defer mu.Unlock()
		opts.Warn(warning)
	}
	err = history.Read(ctx, files, warn, func(c history.Conversation) {
		mu.Lock()
		defer mu.Unlock()
		read = append(read, c)
		if opts.Progress != nil {
			opts.Progress(len(read), len(files))
		}
	})
	return read, err
}

func lock(ctx context.Context, dir string) (unlock func(), err error) {
	const private fs.FileMode = 0o700
	if err := os.MkdirAll(dir, private); err != nil {
		return nil, err
	}
	if err := os.Chmod(dir, private); err != nil {
		return nil, err
	}
	// A first reading of a large history can outlast one wait for the lock.
	path := filepath.Join(dir, "moments.lock")
	for range 12 {
		unlock, err = safefile.Lock(ctx, path)
		if !errors.Is(err, safefile.ErrBusy) || ctx.Err() != nil {
			break
		}
	}
	return unlock, err
}
