package files

import (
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
	w := walker{root: root, deadline: deadline, visit: visit, spare: make(chan struct{}, 3)}
	for _, base := range outermost(bases) {
		if info, err := os.Stat(filepath.Join(root, base)); err == nil && info.IsDir() {
			w.dir(base, true)
		} else if err == nil && !visit(base) {
			w.stopped.Store(true)
		}
	}
	w.running.Wait()
	return !w.stopped.Load()
}

type walker struct {
	root     string
	deadline time.Time
	visit    func(string) bool
	spare    chan struct{}
	running  sync.WaitGroup
	stopped  atomic.Bool
}

func (w *walker) dir(name string, isBase bool) {
	dir, err := os.Open(filepath.Join(w.root, name))
	if err != nil {
		return
	}
	entries, _ := dir.ReadDir(-1)
	_ = dir.Close()
	if !isBase && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) && git.IsWorktree(dir.Name()) {
		return
	}
	for i, e := range entries {
		if i%64 == 0 && time.Now().After(w.deadline) {
			w.stopped.Store(true)
		}
		switch child := path.Join(name, e.Name()); {
		case w.stopped.Load():
			return
		case isSkipped(e.Name()):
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
