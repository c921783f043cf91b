package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	tempSuffix  = ".stet-tmp"
	maxAttempts = 1000 // how often a write starts again because another writer removed its temporary file
)

// Write replaces the file at path with data. It writes through a symlink and
// keeps an existing file's mode; perm applies to a new file. A file marked
// read-only is refused, although a rename could replace it.
func Write(path string, data []byte, perm fs.FileMode) error {
	target := Resolve(path)
	if _, err := os.Stat(target); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err // such as a loop of links
	}
	return replace(path, target, data, perm)
}

// WriteOwn is [Write] for a file that only stet makes. It replaces a link.
func WriteOwn(path string, data []byte, perm fs.FileMode) error {
	return replace(path, path, data, perm)
}

// replace puts a new file at target, which errors call path. It is written
// through one handle on the directory, so no link can lead it elsewhere.
func replace(path, target string, data []byte, perm fs.FileMode) error {
	failed := func(err error) error {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause // the temporary name means nothing to the reader
		}
		return &fs.PathError{Op: "write", Path: path, Err: err}
	}
	dir, err := os.OpenRoot(filepath.Dir(target))
	if err != nil {
		return failed(err)
	}
	defer dir.Close()

	name := filepath.Base(target)
	info, err := dir.Lstat(name)
	exists := err == nil && info.Mode()&fs.ModeSymlink == 0
	switch {
	case exists && !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case exists && info.Mode().Perm()&0o222 == 0:
		return failed(fs.ErrPermission)
	case exists:
		perm = info.Mode().Perm()
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return failed(err)
	}

	tmp := "." + name + "." + strconv.FormatUint(rand.Uint64(), 36) + tempSuffix
	// A writer that finishes removes the temporary files of killed writers. It cannot
	// tell those from a live writer's, so a writer starts again if its file has gone.
	for range maxAttempts {
		if err = writeNew(dir, tmp, data, perm, exists); err != nil {
			break
		}
		if err = retryRename(func() error { return dir.Rename(tmp, name) }); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err != nil {
		_ = dir.Remove(tmp)
		return failed(err)
	}
	syncDir(dir.Name())
	SweepFile(target)
	return nil
}

func writeNew(dir *os.Root, name string, data []byte, perm fs.FileMode, exactMode bool) error {
	f, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err == nil && exactMode {
		err = f.Chmod(perm) // the umask may have narrowed it
	}
	if err == nil {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}

// Rename moves a file or directory and asks the system to make the move durable.
func Rename(from, to string) error {
	if err := retryRename(func() error { return os.Rename(from, to) }); err != nil {
		return err
	}
	syncDir(filepath.Dir(to))
	return nil
}

func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync() // not every filesystem can, and the move has happened
		_ = dir.Close()
	}
}

// Sweep removes what killed writers left in dir. The caller must hold the lock
// that every writer of that directory takes.
func Sweep(dir string) { sweep(dir, ".") }

// SweepFile removes what killed writers of one file left beside it. It needs no lock.
func SweepFile(path string) { sweep(filepath.Dir(path), "."+filepath.Base(path)+".") }

func sweep(dir, prefix string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) && strings.HasSuffix(e.Name(), tempSuffix) {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
