package learn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"stet/internal/profile"
	"stet/internal/safefile"
)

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
	// Wait for any run that is under way, which would write everything again.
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
	before := len(lines)
	for _, name := range []string{profile.File, profile.Store, refreshLock} {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		target, linkErr := os.Readlink(path)
		switch err := os.RemoveAll(path); {
		case err != nil:
			failed = errors.Join(failed, err)
		case linkErr == nil:
			lines = append(lines, fmt.Sprintf("deleted the link %s, but not %s, which it led to", path, target))
		case name != refreshLock:
			lines = append(lines, "deleted "+path)
		}
	}
	if len(lines) == before && failed == nil {
		lines = append(lines, "nothing learned was stored in "+dir)
	}
	return lines, failed
}
