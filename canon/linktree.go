package canon

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"stet/internal/safefile"
)

// linkTree copies the regular files below one directory to another, as hard links
// where it can. With replace, it also overwrites the files that differ.
func linkTree(from, to string, replace bool) error {
	return filepath.WalkDir(from, func(path string, e fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := e.Info()
		if err != nil {
			return err
		}
		target := filepath.Join(to, path[len(from):])
		had, _ := os.Lstat(target)
		switch {
		case e.IsDir() && had == nil:
			return os.Mkdir(target, info.Mode().Perm()|0o700)
		case e.IsDir() && !had.IsDir():
			return fs.SkipDir
		case !e.Type().IsRegular(), filepath.Ext(path) == ".stet-tmp":
			return nil
		case had == nil:
		case !replace, had.Size() == info.Size() && had.ModTime().Equal(info.ModTime()) && (os.SameFile(had, info) || time.Since(had.ModTime()) > 2*time.Second):
			return nil
		default:
			_ = os.Remove(target)
		}
		if os.Link(path, target) == nil {
			return nil
		}
		data, err := safefile.Read(path, info.Size())
		if err != nil {
			return err
		}
		return errors.Join(safefile.WriteOwn(target, data, info.Mode().Perm()), os.Chtimes(target, time.Time{}, info.ModTime()))
	})
}
