package learn

import (
	"context"
	"errors"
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
		if a.Personal.Dir() != "" {
			lines = append(lines, a.Title+" starts it when a conversation ends, in projects wired with: stet "+a.Name)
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
		if warning := a.RetentionWarning(); warning != "" {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}
