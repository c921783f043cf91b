package learn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"stet/internal/learn/history"
	"stet/internal/profile"
	"stet/internal/safefile"
)

const refreshLock = "refresh.lock"

// SetRefresh turns learning at the end of each conversation on or off, and returns lines to print.
func SetRefresh(on bool) ([]string, error) {
	dir, err := profile.Dir()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, profile.RefreshFile)
	if !on {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		return []string{"the refresh is off"}, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := safefile.Write(path, nil, 0o600); err != nil {
		return nil, err
	}
	lines := []string{"the refresh is on"}
	for _, a := range history.Assistants() {
		switch {
		case a.Load.Dir() == "":
		case a.Rhythm.Wiring == "":
			lines = append(lines, a.Title+" does not start it, but each refresh reads its history")
		default:
			lines = append(lines, a.Title+" starts it when a conversation ends, in projects wired with: "+a.Rhythm.Wiring)
		}
	}
	return lines, nil
}

// Background calls run, unless the refresh is off or another one is running.
func Background(ctx context.Context, run func() error) error {
	dir, err := profile.Dir()
	if err != nil || !profile.RefreshOn() {
		return err
	}
	once, cancel := context.WithCancel(ctx)
	cancel() // so that the lock is tried, and not waited for
	unlock, err := safefile.Lock(once, filepath.Join(dir, refreshLock))
	if errors.Is(err, context.Canceled) {
		return nil
	} else if err != nil {
		return err
	}
	defer unlock()
	if !profile.RefreshOn() { // everything was forgotten meanwhile
		return nil
	}
	return run()
}

// Warnings names each assistant that is set to delete its history, and how to change that.
func Warnings() (warnings []string) {
	for _, a := range history.Assistants() {
		if warning := a.Rhythm.Expiry(); warning != "" {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// Forget turns the refresh off, unloads the profile and deletes what learning
// stored. It returns lines to print, also with an error.
func Forget(ctx context.Context) ([]string, error) {
	dir, err := profile.Dir()
	if err != nil {
		return nil, err
	}
	lines, err := SetRefresh(false)
	if err != nil {
		return nil, err
	}
	// A run that is under way would write everything again.
	for _, lock := range []string{filepath.Join(dir, refreshLock), filepath.Join(dir, profile.Store, "run.lock")} {
		if _, err := os.Lstat(lock); err != nil {
			continue
		}
		unlock, err := safefile.Lock(ctx, lock)
		if err != nil {
			return lines, err
		}
		unlock()
	}
	unloaded, failed := Unload(ctx)
	lines = append(lines, unloaded...)
	told := len(lines)
	for _, name := range []string{profile.File, profile.Store, refreshLock} {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		target, notLink := os.Readlink(path)
		switch err := os.RemoveAll(path); {
		case err != nil:
			failed = errors.Join(failed, err)
		case notLink == nil:
			lines = append(lines, fmt.Sprintf("deleted the link %s, but not %s, which it led to", path, target))
		case name != refreshLock:
			lines = append(lines, "deleted "+path)
		}
	}
	if len(lines) == told && failed == nil {
		lines = append(lines, "nothing learned was stored in "+dir)
	}
	return lines, failed
}
