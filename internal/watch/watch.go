// Package watch tells goroutines when to read a directory again.
//
// Start with [Watcher.Next]: watch first, then read, then wait. A signal says
// only that something may have changed. Waiting costs no CPU unless the system
// has no watcher to give, or a directory is too large for it, and then the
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

// maxHeld is the most entries of one directory for which descriptors are held.
const maxHeld = 32

// holdsEntries says that the system's watcher is kqueue, which opens each entry of a directory.
var holdsEntries = runtime.GOOS == "darwin" || runtime.GOOS == "dragonfly" || strings.HasSuffix(runtime.GOOS, "bsd")

var errCrowded = errors.New("too many entries to hold open")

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
	if err := w.cover(dirs); err != nil && w.poll == nil {
		w.poll = time.AfterFunc(PollInterval, w.signal)
	}
	return w.next
}

func (w *Watcher) cover(dirs []string) error {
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
	err := w.hold(dir)
	if !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := w.add(filepath.Dir(dir)); err != nil {
		return err
	}
	// It may have appeared before its parent was watched.
	if err := w.hold(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// hold gives dir to the system's watcher, or takes it back if it has grown too dear to watch.
func (w *Watcher) hold(dir string) error {
	if holdsEntries && isCrowded(dir) {
		_ = w.system.Remove(dir) // it may never have been watched
		return errCrowded
	}
	return w.system.Add(dir)
}

func isCrowded(dir string) bool {
	f, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer f.Close()
	names, _ := f.Readdirnames(maxHeld + 1)
	return len(names) > maxHeld
}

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

// Close gives the system watcher back.
func (w *Watcher) Close() {
	w.mu.Lock()
	system := w.system
	w.system = nil
	w.mu.Unlock()
	if system != nil {
		_ = system.Close()
	}
}
