package canon

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"stet/internal/safefile"
)

// Init makes dir a project, or adds what an existing one there lacks.
// It returns the files that it wrote, relative to dir.
func Init(ctx context.Context, dir string) (s *Store, written []string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, nil, err
	}
	own := filepath.Join(dir, dirName)
	if err := Unstarted(dir).CheckedOut(); err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(own, 0o777); err != nil {
		return nil, nil, err
	}
	if s, err = Open(dir); err != nil {
		return nil, nil, err
	}
	s.dir = own // until it has a canon, a worktree uses the main checkout's
	err = s.Update(ctx, func(*Tx) error {
		s.noticeLosses()
		for _, kind := range []Kind{Rule, Note} {
			if _, err := os.Lstat(s.File(kind)); !errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err := safefile.Write(s.File(kind), []byte(kind.intro()), 0o666); err != nil {
				return err
			}
			written = append(written, kind.displayName())
		}
		for _, f := range gitFiles {
			changed, err := addLines(filepath.Join(s.dir, f.name), f.comment, f.lines)
			if err != nil {
				return err
			}
			if changed {
				written = append(written, dirName+"/"+f.name)
			}
		}
		return nil
	})
	return s, written, err
}

// Unstarted returns the project that [Init] would make at root, so that input
// can be checked against it first. It is only for reading, and holds nothing.
func Unstarted(root string) *Store {
	dir := filepath.Join(root, dirName)
	return &Store{root: root, dir: dir, state: dir}
}

// Unstart undoes [Init] if the project is still empty, and otherwise does nothing.
func (s *Store) Unstart() error {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	for _, e := range entries {
		data, _ := safefile.Read(filepath.Join(s.dir, e.Name()), 1<<20)
		switch name := e.Name(); {
		case name == ".gitattributes", name == ".gitignore", name == "sessions":
		case name == Rule.file() && string(data) == Rule.intro(), name == Note.file() && string(data) == Note.intro():
		default:
			return nil
		}
	}
	return os.RemoveAll(s.dir)
}
