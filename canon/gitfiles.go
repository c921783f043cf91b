package canon

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// MissingGitFiles returns which of .stet/.gitattributes and .stet/.gitignore are not there.
func (s *Store) MissingGitFiles() []string {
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
