// Package survey lists the files in a scope with their state, so that a later
// list shows which were changed, created or removed.
//
// Start with [Take]. It stops at a deadline and says so, rather than be late.
package survey

import (
	"hash/fnv"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"stet/internal/safefile"
	"stet/internal/scope"
)

// Small sets are also read, so that a file rewritten as it was is no change.
const (
	maxSummedFiles = 200
	maxSummedBytes = 1 << 20
)

// A Survey is the state of some files at one time.
type Survey struct {
	files    []state // by name
	Complete bool
}

type state struct{ name, stat, sum string }

// Walk calls visit, perhaps from several goroutines, for each file at or below
// the bases, which are slash paths from root. It stops when visit returns false
// or at the deadline, and reports whether it saw them all. It leaves out git's
// and stet's own files, installed packages and other worktrees.
func Walk(root string, bases []string, deadline time.Time, visit func(name string) bool) (complete bool) {
	w := walker{root: root, deadline: deadline, visit: visit, spare: make(chan struct{}, 3)}
	bases = slices.Compact(slices.Sorted(slices.Values(bases)))
	for _, base := range bases {
		if slices.ContainsFunc(bases, func(other string) bool { return other != base && scope.Under(base, other) }) {
			continue
		}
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
	if !isBase && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) && isWorktree(dir.Name()) {
		return
	}
	for i, e := range entries {
		if i%64 == 0 && time.Now().After(w.deadline) {
			w.stopped.Store(true)
		}
		switch child := path.Join(name, e.Name()); {
		case w.stopped.Load():
			return
		case e.Name() == ".git" || e.Name() == ".stet" || e.Name() == "node_modules" || e.Name() == "__pycache__":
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

func isWorktree(dir string) bool {
	link, _ := safefile.Read(filepath.Join(dir, ".git"), 4096)
	return strings.Contains(filepath.ToSlash(string(link)), "/worktrees/")
}

// Take surveys the files below root that any of the scopes covers.
func Take(root string, scopes []*scope.Scope, deadline time.Time) Survey {
	var bases []string
	for _, s := range scopes {
		bases = append(bases, s.Bases()...)
	}
	var s Survey
	var mu sync.Mutex
	var size int64
	s.Complete = Walk(root, bases, deadline, func(name string) bool {
		if !slices.ContainsFunc(scopes, func(s *scope.Scope) bool { return s.Match(name) }) {
			return true
		}
		if info, err := os.Stat(root + "/" + name); err == nil {
			found := state{name: name, stat: describe(info)}
			mu.Lock()
			s.files, size = append(s.files, found), size+info.Size()
			mu.Unlock()
		}
		return true
	})
	slices.SortFunc(s.files, func(a, b state) int { return strings.Compare(a.name, b.name) })
	if len(s.files) <= maxSummedFiles && size <= maxSummedBytes {
		for i, f := range s.files {
			s.files[i].sum = sum(filepath.Join(root, f.name))
		}
	}
	return s
}

func describe(info fs.FileInfo) string {
	text := make([]byte, 0, 48)
	for _, n := range []int64{info.Size(), int64(info.Mode()), info.ModTime().UnixNano(), changeTime(info)} {
		text = append(strconv.AppendInt(text, n, 32), '.')
	}
	return string(text)
}

func sum(path string) string {
	data, err := safefile.Read(path, maxSummedBytes)
	if err != nil {
		return ""
	}
	h := fnv.New64a()
	_, _ = h.Write(data)
	return strconv.FormatUint(h.Sum64(), 36)
}

// All yields each file's name, and a stamp that changes when the file does.
func (s Survey) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, f := range s.files {
			if !yield(f.name, f.stat+f.sum) {
				return
			}
		}
	}
}
