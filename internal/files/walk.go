package files

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"stet/internal/git"
)

// Walk calls visit, perhaps from several goroutines, for each file at or below
// the bases, which are slash paths from root. It stops when visit returns false
// or at the deadline, and reports whether it saw them all. It leaves out git's
// and stet's own files, installed packages and other worktrees.
func Walk(root string, bases []string, deadline time.Time, visit func(name string) bool) (complete bool) {
	w := walker{root: root, visit: visit, spare: make(chan struct{}, 3), failed: func(error) {}}
	w.overLimit = func(nth int) bool { return nth%64 == 0 && time.Now().After(deadline) }
	w.skips = func(e fs.DirEntry) bool { return isSkipped(e.Name()) }
	w.skipsCheckout = git.IsWorktree
	return w.run(outermost(bases))
}

// Below returns, sorted, the files at or below dir, as slash paths from root, and
// whether it saw them all within limit names. It leaves out the directories .git
// and node_modules, and goes on past what it cannot read, which it returns as errors.
func Below(root, dir string, limit int) (names []string, complete bool, errs []error) {
	w := walker{
		root:          root,
		visit:         func(name string) bool { names = append(names, name); return true },
		failed:        func(err error) { errs = append(errs, err) },
		overLimit:     func(int) bool { limit--; return limit < 0 },
		skips:         func(e fs.DirEntry) bool { return e.IsDir() && (e.Name() == ".git" || e.Name() == "node_modules") },
		skipsCheckout: func(string) bool { return false },
	}
	complete = w.run([]string{dir})
	return names, complete, errs
}

type walker struct {
	root          string
	visit         func(name string) bool
	failed        func(error)
	overLimit     func(nth int) bool // asked before the nth entry of each directory
	skips         func(fs.DirEntry) bool
	skipsCheckout func(dir string) bool
	spare         chan struct{} // threads; without any, the walk is in order
	running       sync.WaitGroup
	stopped       atomic.Bool
}

func (w *walker) run(bases []string) (complete bool) {
	for _, base := range bases {
		switch info, err := os.Stat(filepath.Join(w.root, base)); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			w.failed(err)
		case info.IsDir():
			w.dir(base, true)
		case !w.visit(base):
			w.stopped.Store(true)
		}
	}
	w.running.Wait()
	return !w.stopped.Load()
}

func (w *walker) list(dir string) ([]fs.DirEntry, error) {
	if w.spare == nil {
		return os.ReadDir(dir)
	}
	f, err := os.Open(dir) // sorting would be wasted
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.ReadDir(-1)
}

func (w *walker) dir(name string, isBase bool) {
	dir := filepath.Join(w.root, name)
	entries, err := w.list(dir)
	if err != nil {
		w.failed(err)
	}
	if !isBase && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) && w.skipsCheckout(dir) {
		return
	}
	for i, e := range entries {
		if w.overLimit(i) {
			w.stopped.Store(true)
		}
		switch child := path.Join(name, e.Name()); {
		case w.stopped.Load():
			return
		case w.skips(e):
		case !e.IsDir():
			if !w.visit(child) {
				w.stopped.Store(true)
			}
		case len(entries) < 8: // not worth a thread
			w.dir(child, false)
		default:
			w.fork(child)
		}
	}
}

func (w *walker) fork(name string) {
	select {
	case w.spare <- struct{}{}:
		w.running.Go(func() {
			w.dir(name, false)
			<-w.spare
		})
	default:
		w.dir(name, false)
	}
}

func isSkipped(name string) bool {
	return name == ".git" || name == ".stet" || name == "node_modules" || name == "__pycache__"
}

// outermost returns, sorted, the bases that lie below no other.
func outermost(bases []string) (kept []string) {
	for _, base := range slices.Sorted(slices.Values(bases)) {
		if !isWithin(base, kept) {
			kept = append(kept, base)
		}
	}
	return kept
}

// isWithin reports whether name is at or below one of the sorted places.
func isWithin(name string, places []string) bool {
	for place := range upwards(name) {
		if _, found := slices.BinarySearch(places, place); found {
			return true
		}
	}
	return false
}

// upwards yields a name, each directory above it, and last the root, which is "".
func upwards(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(name) && name != "" {
			name = name[:max(0, strings.LastIndexByte(name, '/'))]
		}
	}
}
