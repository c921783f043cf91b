package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/safefile"
)

// Top returns the top of the git checkout around an absolute directory, or "".
func Top(dir string) string {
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

// At reports whether dir is the top of a checkout. It starts no git,
// and in an ordinary directory or checkout it makes one system call.
func At(dir string) (Checkout, bool) {
	git := filepath.Join(dir, ".git")
	info, err := os.Stat(git)
	if err != nil {
		return Checkout{}, false
	}
	if info.IsDir() {
		return Checkout{Top: dir, GitDir: git, Common: git}, true
	}
	git = pathIn(git, "gitdir: ")
	if git == "" {
		return Checkout{}, false
	}
	c := Checkout{Top: dir, GitDir: git, Common: pathIn(filepath.Join(git, "commondir"), "")}
	if c.Common == "" { // as in a submodule
		c.Common = git
	}
	return c, true
}

// Around returns the checkout that an absolute directory is in.
func Around(dir string) (Checkout, bool) {
	if top := Top(dir); top != "" {
		return At(top)
	}
	return Checkout{}, false
}

// Name returns git's name for a path, and whether that is in the checkout.
func (c Checkout) Name(path string) (string, bool) {
	rel, err := filepath.Rel(c.Top, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// HasCommits tells a clone from a repository that was only initialised.
func (c Checkout) HasCommits() bool {
	return c.Linked() || safefile.Exists(filepath.Join(c.Common, "packed-refs")) || safefile.Exists(filepath.Join(c.Common, "reftable"))
}

// Main returns the top of the clone's main checkout, or "" if it has none.
func (c Checkout) Main() string {
	switch {
	case !c.Linked():
		return c.Top
	case filepath.Base(c.Common) == ".git":
		return filepath.Dir(c.Common)
	}
	return c.namedMain()
}

// Known reports whether the clone knows of this checkout. It does not know of a
// directory whose .git file only points at it.
func (c Checkout) Known() bool {
	return c.Linked() || c.Common == filepath.Join(c.Top, ".git") || c.namedMain() != ""
}

// MakeKnown lets the worktrees of a submodule, or of a clone with a separate
// git directory, find the main checkout. Git itself does not always record it.
func (c Checkout) MakeKnown() error {
	if c.Known() {
		return nil
	}
	return os.WriteFile(c.mainFile(), []byte(c.Top+"\n"), 0o666)
}

func (c Checkout) mainFile() string { return filepath.Join(c.Common, "stet", "main") }

// namedMain returns the checkout that [Checkout.MakeKnown] recorded, if it is still there.
func (c Checkout) namedMain() string {
	top := pathIn(c.mainFile(), "")
	if top == "" {
		return ""
	}
	if there, ok := At(top); !ok || safefile.Resolve(there.GitDir) != safefile.Resolve(c.Common) {
		return ""
	}
	return top
}

// Worktree returns git's name for a linked worktree, or "" for the main checkout.
func (c Checkout) Worktree() string {
	if !c.Linked() {
		return ""
	}
	return filepath.Base(c.GitDir)
}

// Sibling returns the clone's checkout with the given [Checkout.Worktree]. It has no Top if it is gone.
func (c Checkout) Sibling(worktree string) Checkout {
	switch worktree {
	case c.Worktree():
		return c
	case "":
		return Checkout{Top: c.Main(), GitDir: c.Common, Common: c.Common}
	}
	other := Checkout{GitDir: filepath.Join(c.Common, "worktrees", worktree), Common: c.Common}
	if link := pathIn(filepath.Join(other.GitDir, "gitdir"), ""); link != "" && safefile.Exists(link) {
		other.Top = filepath.Dir(link)
	}
	return other
}

// Worktrees returns the names of the clone's checkouts that are there.
func (c Checkout) Worktrees() []string {
	names := []string{""}
	linked, _ := os.ReadDir(filepath.Join(c.Common, "worktrees"))
	for _, e := range linked {
		names = append(names, e.Name())
	}
	return slices.DeleteFunc(names, func(name string) bool { return c.Sibling(name).Top == "" })
}

// IsWorktree reports whether dir is the top of a linked worktree, even of a clone that is gone.
func IsWorktree(dir string) bool {
	return filepath.Base(filepath.Dir(pathIn(filepath.Join(dir, ".git"), "gitdir: "))) == "worktrees"
}

// Bounds returns the directory that a project's links must stay [safefile.Within]: its
// git checkout, or else the project itself.
func Bounds(root string) string { return cmp.Or(Top(root), root) }

// LeadsOut reports whether a link takes a clean path below root out of root's
// [Bounds]. It is quick when there is no link on the way.
func LeadsOut(root, path string) bool {
	for p := path; len(p) > len(root); p = filepath.Dir(p) {
		if safefile.IsLink(p) {
			return !safefile.Within(Bounds(root), path)
		}
	}
	return false
}

// pathIn returns the path that a file holds after prefix, or "". A relative
// one starts at the file's directory.
func pathIn(file, prefix string) string {
	data, err := safefile.Read(file, 4096)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(data)), prefix)
	if err != nil || !ok || target == "" {
		return ""
	}
	if !filepath.IsAbs(target) {
		return filepath.Join(filepath.Dir(file), target)
	}
	return filepath.Clean(target)
}
