// Package safefile reads and replaces files that people also edit.
//
// Start with [Read] and [Write]. A write lands whole or not at all, so readers
// need no lock; writers that read first take one with [Lock].
package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// ErrTooLarge reports a file over the caller's limit.
var ErrTooLarge = errors.New("file is too large")

// Open opens a regular file of at most limit bytes for reading. It refuses
// pipes and devices, which could block or never end.
func Open(path string, limit int64) (*os.File, fs.FileInfo, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|noBlock, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := f.Stat()
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		err = fmt.Errorf("%s: %w (%d bytes, the limit is %d)", path, ErrTooLarge, info.Size(), limit)
	default:
		return f, info, nil
	}
	_ = f.Close()
	return nil, nil, err
}

// OpenToAppend opens or creates a private file. It does not follow a symlink, or wait on a pipe.
func OpenToAppend(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|noBlock|noFollow, 0o600)
}

// Read returns the contents of a regular file of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	f, info, err := Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data := make([]byte, info.Size())
	n, err := io.ReadFull(f, data)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // an editor shortened it meanwhile
	}
	return data[:n], err
}

// Write replaces the file at path with data. It writes through a symlink and
// keeps an existing file's mode; perm applies to a new file. A file marked
// read-only is refused, although a rename could replace it.
func Write(path string, data []byte, perm fs.FileMode) error {
	target := Resolve(path)
	info, err := os.Stat(target)
	exists := err == nil
	switch {
	case exists && !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case exists && info.Mode().Perm()&0o222 == 0:
		return &fs.PathError{Op: "write", Path: path, Err: fs.ErrPermission}
	case exists:
		perm = info.Mode().Perm()
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}

	dir, name := filepath.Split(target)
	tmp := filepath.Join(dir, "."+name+"."+strconv.FormatUint(rand.Uint64(), 36)+tempSuffix)
	// A writer that finishes sweeps up after killed ones. It cannot tell them
	// from a live one, which therefore starts again if its file has gone.
	for range maxRivals {
		if err = writeNew(tmp, data, perm, exists); err != nil {
			break
		}
		if err = Rename(tmp, target); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err != nil {
		_ = os.Remove(tmp)
		if cause := errors.Unwrap(err); cause != nil {
			err = cause // the temporary name means nothing to the reader
		}
		return &fs.PathError{Op: "write", Path: path, Err: err}
	}
	sweep(filepath.Dir(target), "."+name+".")
	return nil
}

func writeNew(path string, data []byte, perm fs.FileMode, exactMode bool) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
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
	if err := rename(from, to); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(to)); err == nil {
		_ = dir.Sync() // not every filesystem can, and the move has happened
		_ = dir.Close()
	}
	return nil
}

const (
	tempSuffix = ".stet-tmp"
	maxRivals  = 1000 // writers of one file that can finish while another tries to
)

// Sweep removes what killed writers left in dir. The caller must hold the lock
// that every writer of that directory takes.
func Sweep(dir string) { sweep(dir, ".") }

func sweep(dir, prefix string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) && strings.HasSuffix(e.Name(), tempSuffix) {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}

// Cause drops the operation and the absolute path from a file error.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
