package canon

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/plain"
	"stet/internal/safefile"
)

// gitFiles are the lines that git needs in .stet, by file.
var gitFiles = []struct {
	name, comment string
	lines         []string
}{
	{".gitattributes", "# Entries carry ids, so both sides of a merge can be kept.",
		[]string{"RULES.md merge=union", "NOTES.md merge=union"}},
	{".gitignore", "# The queue and the journals belong to this clone.",
		[]string{"sessions/", "pending/", "decided/", "discarded/", "*.lock", "*.stet-tmp"}},
}

// Init makes dir a project, or adds what an existing one there lacks.
// It returns the files that it wrote, relative to dir.
func Init(ctx context.Context, dir string) (s *Store, written []string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(filepath.Join(dir, dirName), 0o777); err != nil {
		return nil, nil, err
	}
	if s, err = Open(dir); err != nil {
		return nil, nil, err
	}
	err = s.Update(ctx, func(*Tx) error {
		for _, kind := range []Kind{Rule, Note} {
			if _, err := os.Lstat(s.File(kind)); !errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err := safefile.Write(s.File(kind), []byte(kind.intro()), 0o666); err != nil {
				return err
			}
			written = append(written, dirName+"/"+kind.file())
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

// ensureGitFiles adds stet's lines to the git files in dir that never had
// them. Once they have, a missing line is the person's choice, and only [Init] restores it.
func ensureGitFiles(dir string) error {
	for _, f := range gitFiles {
		path := filepath.Join(dir, f.name)
		if data, _ := safefile.Read(path, 1<<20); !strings.Contains(string(data), f.comment) {
			if _, err := addLines(path, f.comment, f.lines); err != nil {
				return err
			}
		}
	}
	return nil
}

// addLines appends the lines that a file lacks.
func addLines(path, comment string, lines []string) (changed bool, err error) {
	data, err := safefile.Read(path, 1<<20)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	text := string(data)
	have := strings.Split(strings.ReplaceAll(text, "\r", ""), "\n")
	missing := slices.DeleteFunc(slices.Clone(lines), func(l string) bool { return slices.Contains(have, l) })
	if len(missing) == 0 {
		return false, nil
	}
	eol := plain.LineEnd(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += eol
	}
	text += comment + eol + strings.Join(missing, eol) + eol
	return true, safefile.Write(path, []byte(text), 0o666)
}
