// Package watch tells goroutines when to read a directory again.
//
// Start with [Watcher.Next]: watch first, then read, then wait. A signal says
// only that something may have changed. Waiting costs no CPU unless the system
// has run out of watchers, or a directory is too large for it, and then the
// signal comes once a second.
package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// PollInterval is how often to look when nothing can be watched.
const PollInterval = time.Second

// maxKqueueEntries is the largest directory, in entries, that kqueue is given.
const maxKqueueEntries = 32

// usesKqueue is true where the system's watcher is kqueue, which holds a file
// descriptor for each entry of a watched directory.
var usesKqueue = runtime.GOOS == "darwin" || runtime.GOOS == "dragonfly" || strings.HasSuffix(runtime.GOOS, "bsd")

var errTooManyEntries = errors.New("too many entries to hold open")

// A Watcher serves any number of goroutines with one system watcher, which it
// takes on first use: Linux gives a user only 128. The zero value is ready.
type Watcher struct {
	mu     sync.Mutex
	system *fsnotify.Watcher
	next   chan struct{}
	poll   *time.Timer

	open func() (*fsnotify.Watcher, error) // nil for the real thing
}

// Next returns a channel that is closed once an entry in any of dirs is made,
// written, moved or removed. A directory need not exist yet.
func (w *Watcher) Next(dirs ...string) <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.next == nil {
		w.next = make(chan struct{})
	}
	if err := w.addAll(dirs); err != nil && w.poll == nil {
		w.poll = time.AfterFunc(PollInterval, w.signal)
	}
	return w.next
}

// addAll watches dirs, and opens the system's watcher on first use.
func (w *Watcher) addAll(dirs []string) error {
	if w.system == nil {
		open := w.open
		if open == nil {
			open = fsnotify.NewWatcher
		}
		system, err := open()
		if err != nil {
			return err
		}
		w.system = system
		go w.relay(system)
	}
	var errs []error
	for _, dir := range dirs {
		errs = append(errs, w.add(dir))
	}
	return errors.Join(errs...)
}

// add watches dir or, while it is missing, the place where it will appear.
func (w *Watcher) add(dir string) error {
	err := w.addExisting(dir)
	if !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := w.add(filepath.Dir(dir)); err != nil {
		return err
	}
	// It may have appeared before its parent was watched.
	if err := w.addExisting(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// addExisting gives dir to the system's watcher, or removes it if it has too many entries for kqueue.
func (w *Watcher) addExisting(dir string) error {
	if usesKqueue && hasTooManyEntries(dir) {
		_ = w.system.Remove(dir) // it may never have been watched
		return errTooManyEntries
	}
	return w.system.Add(dir)
}

func hasTooManyEntries(dir string) bool {
	f, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer f.Close()
	names, _ := f.Readdirnames(maxKqueueEntries + 1)
	return len(names) > maxKqueueEntries
}

// relay signals the waiters at each event, until the system's watcher is closed.
func (w *Watcher) relay(system *fsnotify.Watcher) {
	for open := true; open; {
		var event fsnotify.Event
		select {
		case event, open = <-system.Events:
		case _, open = <-system.Errors: // events were lost, so anything may have changed
		}
		if event.Op != fsnotify.Chmod {
			// Not inline: on Windows, Add holds our lock until its events are taken.
			go w.signal()
		}
	}
}

// signal wakes everyone who waits on the channel from Next.
func (w *Watcher) signal() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.poll != nil {
		w.poll.Stop()
	}
	if w.next != nil {
		close(w.next)
	}
	w.next, w.poll = nil, nil
}

// Close releases the system's watcher.
func (w *Watcher) Close() {
	w.mu.Lock()
	system := w.system
	w.system = nil
	w.mu.Unlock()
	if system != nil {
		_ = system.Close()
	}
}
