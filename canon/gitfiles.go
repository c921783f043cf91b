package canon

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/git"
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

// MissingGitFiles returns which of .stet/.gitattributes and .stet/.gitignore are not there.
// A checkout with no canon, such as a branch without stet, needs neither.
func (s *Store) MissingGitFiles() []string {
	if !hasCanon(s.dir) {
		return nil
	}
	var missing []string
	for _, f := range gitFiles {
		if _, err := os.Lstat(filepath.Join(s.dir, f.name)); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, dirName+"/"+f.name)
		}
	}
	return missing
}

// RestoreGitFiles writes the [Store.MissingGitFiles].
func (tx *Tx) RestoreGitFiles() error { return ensureGitFiles(tx.s.dir) }

// ensureGitFiles adds stet's lines to the git files in dir that never had
// them. Once they have, a missing line is the person's choice, and only [Init] restores it.
func ensureGitFiles(dir string) error {
	if err := os.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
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
	if git.IsUnmadeLink(path, text) {
		return false, nil
	}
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
