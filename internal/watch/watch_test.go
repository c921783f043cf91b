package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

// follow makes a change, and reads as a caller would until it sees the file.
func follow(t *testing.T, w *Watcher, file string) {
	t.Helper()
	changed := w.Next(filepath.Dir(file))
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	select {
	case <-changed:
	case <-time.After(time.Minute):
		t.Fatalf("no signal for %s", file)
	}
}

func TestDirectoryMayComeAndGo(t *testing.T) {
	var w Watcher
	defer w.Close()
	top := filepath.Join(t.TempDir(), "top")
	for range 3 {
		follow(t, &w, filepath.Join(top, "below", "file"))
		if err := os.RemoveAll(top); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPollsWithoutASystemWatcher(t *testing.T) {
	w := Watcher{open: func() (*fsnotify.Watcher, error) { return nil, syscall.EMFILE }}
	defer w.Close()
	dir := t.TempDir()
	follow(t, &w, filepath.Join(dir, "first"))
	follow(t, &w, filepath.Join(dir, "second"))
}

func TestCallersShareOneSystemWatcher(t *testing.T) {
	opened := 0
	w := Watcher{open: func() (*fsnotify.Watcher, error) {
		system, err := fsnotify.NewWatcher()
		if err != nil {
			t.Skipf("the system has no watcher to give: %v", err)
		}
		opened++
		return system, nil
	}}
	defer w.Close()
	for range 5 {
		follow(t, &w, filepath.Join(t.TempDir(), "file"))
	}
	if opened != 1 {
		t.Errorf("took %d system watchers, want 1", opened)
	}
}

func TestKqueueIsNotGivenACrowdedDirectory(t *testing.T) {
	defer func(was bool) { usesKqueue = was }(usesKqueue)
	usesKqueue = true
	var w Watcher
	defer w.Close()
	pending, decided := t.TempDir(), t.TempDir()
	w.Next(pending, decided)
	if w.system == nil {
		t.Skip("the system has no watcher to give")
	}
	if watched := w.system.WatchList(); len(watched) != 2 {
		t.Fatalf("watching %q, want both", watched)
	}
	for i := range maxKqueueEntries + 1 {
		if err := os.Mkdir(filepath.Join(decided, strconv.Itoa(i)), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	w.Next(pending, decided)
	if watched := w.system.WatchList(); !slices.Equal(watched, []string{pending}) {
		t.Errorf("watching %q, want only %s", watched, pending)
	}

	var fresh Watcher // with no earlier event to pass for the signal
	defer fresh.Close()
	follow(t, &fresh, filepath.Join(decided, "file"))
}
