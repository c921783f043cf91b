package safefile

import (
	"os"
	"path/filepath"
)

// CheckoutTop returns the top of the git checkout around an absolute directory, or "".
func CheckoutTop(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
