package notify

import (
	"os"
	"path/filepath"
)

// privateTempDir relies on each user having a temporary directory of their own.
func privateTempDir(name string) (string, error) {
	dir := filepath.Join(os.TempDir(), name)
	return dir, os.MkdirAll(dir, 0o700)
}
