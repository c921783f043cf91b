package safefile

import (
	"os"
	"path/filepath"
)

// CheckoutTop returns the top of the git checkout around an absolute directory, or "".
func CheckoutTop(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if isCheckout(dir) {
			return dir
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// isCheckout passes over an empty .git, which Codex's sandbox leaves in the
// directories that it mounts.
func isCheckout(dir string) bool {
	git := filepath.Join(dir, ".git")
	info, err := os.Stat(git)
	if err == nil && info.IsDir() {
		_, err = os.Lstat(filepath.Join(git, "HEAD"))
	}
	return err == nil
}
