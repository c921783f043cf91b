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
	"os"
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

// Cause drops the operation and the absolute path from a file error.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
