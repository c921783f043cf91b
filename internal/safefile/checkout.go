package safefile

import (
	"os"
	"path/filepath"
	"strings"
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

// A Checkout says where git keeps the data of a working tree.
type Checkout struct {
	Top    string
	GitDir string // this checkout's own
	Common string // shared by the worktrees of the clone
}

// Linked reports whether the checkout is a linked worktree.
func (c Checkout) Linked() bool { return c.GitDir != c.Common }

// CheckoutAt reports whether dir is the top of a checkout. It starts no git,
// and in an ordinary directory or checkout it makes one system call.
func CheckoutAt(dir string) (Checkout, bool) {
	git := filepath.Join(dir, ".git")
	info, err := os.Stat(git)
	if err != nil {
		return Checkout{}, false
	}
	if info.IsDir() {
		return Checkout{Top: dir, GitDir: git, Common: git}, true
	}
	if git = PathIn(git, "gitdir: "); git == "" {
		return Checkout{}, false
	}
	c := Checkout{Top: dir, GitDir: git, Common: PathIn(filepath.Join(git, "commondir"), "")}
	if c.Common == "" { // as in a submodule
		c.Common = git
	}
	return c, true
}

// PathIn returns the path that a file holds after prefix, or "". A relative
// one starts at the file's directory.
func PathIn(file, prefix string) string {
	data, err := Read(file, 4096)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(data)), prefix)
	if err != nil || !ok || target == "" {
		return ""
	}
	if !filepath.IsAbs(target) {
		return filepath.Join(filepath.Dir(file), target)
	}
	return filepath.Clean(target)
}
