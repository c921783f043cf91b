// Package moments keeps what a person has said to their assistants, privately
// and beyond the life of the history that it came from.
//
// Start with [Open]. The store is one file, replaced by rename under a lock, so
// a killed or concurrent run leaves it whole.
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

// The errors of [Open] when there is nothing to learn from.
var (
	ErrNoHistory   = history.ErrNoHistory
	ErrFormatMoved = history.ErrFormatMoved
)

// Options are all optional. Calls of Progress and Warn do not overlap.
type Options struct {
	ReadOnly bool                  // read what is new, but write nothing
	Progress func(done, total int) // in files that have to be read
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
	if fresh, changed := s.compare(files); damage == nil && len(changed) == 0 {
		return s.assessed(fresh, opts.Warn)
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
	yields, changed := s.compare(files)
	read, err := readAll(ctx, changed, opts)
	if err != nil {
		return nil, err
	}
	for _, c := range read {
		yields = append(yields, c.Yield)
	}
	if len(read) > 0 || damage != nil {
		if err := s.merge(read); err != nil {
			return nil, err
		}
		s.header.Reader, s.header.Files = history.Version(), yields
		if !opts.ReadOnly {
			if err := s.save(path); err != nil {
				return nil, err
			}
		}
	}
	return s.assessed(yields, opts.Warn)
}

func (s *Store) assessed(yields []history.Yield, warn func(string)) (*Store, error) {
	err := history.Assess(yields, warn)
	if err == nil || errors.Is(err, ErrNoHistory) && s.header.Count > 0 {
		return s, nil
	}
	return nil, err
}

// compare splits files into those already read, as they are now, and the rest.
func (s *Store) compare(files []history.File) (fresh []history.Yield, changed []history.File) {
	known := map[history.File]history.Yield{}
	if s.header.Reader == history.Version() {
		for _, y := range s.header.Files {
			known[y.File] = y
		}
	}
	for _, f := range files {
		if y, ok := known[f]; ok {
			fresh = append(fresh, y)
		} else {
			changed = append(changed, f)
		}
	}
	return fresh, changed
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
		if read = append(read, c); opts.Progress != nil {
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
		if unlock, err = safefile.Lock(ctx, path); !errors.Is(err, safefile.ErrBusy) || ctx.Err() != nil {
			break
		}
	}
	return unlock, err
}
