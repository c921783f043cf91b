package wiring

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// A repo is the git repository around a project. Outside one it is zero.
type repo struct {
	top     string // the checkout that the project is in
	main    string // the main checkout, also when the project is in a linked worktree
	exclude string // the ignore file that is not committed
}

// findRepo returns a zero repo outside git. It fails only if git refuses the repository because another user owns it.
func findRepo(ctx context.Context, root string) (repo, *Problem) {
	out, err := git.Run(ctx, root, "rev-parse", "--show-toplevel", "--git-common-dir")
	if errors.Is(err, git.ErrOtherOwner) {
		return repo{}, problemf("if you trust it, run: git config --global --add safe.directory "+plain.ShellWord(git.Top(root)), "%v", git.ErrOtherOwner)
	}
	top, common, found := strings.Cut(strings.TrimRight(out, "\r\n"), "\n")
	if err != nil || !found {
		return repo{}, nil
	}
	if !filepath.IsAbs(common) {
		common = filepath.Join(root, common)
	}
	common = safefile.Resolve(common)
	own := filepath.Clean(top)
	if filepath.Base(common) == ".git" { // not so in a submodule or beside a bare repository
		top = filepath.Dir(common)
	}
	if isHome(top) {
		return repo{}, nil
	}
	return repo{top: own, main: filepath.Clean(top), exclude: filepath.Join(common, "info", "exclude")}, nil
}

// inMain returns the directory in the main checkout that corresponds to dir.
func (r repo) inMain(dir string) string {
	rel, err := filepath.Rel(r.top, dir)
	if r.main == "" || err != nil {
		return dir
	}
	return filepath.Join(r.main, rel)
}

// tracked reports whether git has the file at path under version control.
func tracked(ctx context.Context, path string) bool {
	dir, name := filepath.Split(path)
	_, err := git.Run(ctx, dir, "ls-files", "--error-unmatch", "--", name)
	return err == nil
}

// textIn returns the file's text in a commit, or in the index if commit is "".
func (f *file) textIn(ctx context.Context, commit string) (string, error) {
	dir, name := filepath.Split(safefile.Resolve(f.path))
	return git.Run(ctx, dir, "cat-file", "blob", commit+":./"+name)
}

// wiredIn reports whether d has stet's hooks in a commit, or in the index if commit is "".
func (d *document) wiredIn(ctx context.Context, commit string) bool {
	text, err := d.textIn(ctx, commit)
	then := &document{file: &file{new: contents{text, true}}, format: d.format}
	return err == nil && then.load() == nil && len(then.hooks()) > 0
}

// mayComeFromClone reports whether the file at path may have come with a clone: git has
// it, in any case of letters and behind any link, or cannot say.
func mayComeFromClone(ctx context.Context, path string) bool {
	dir, name := filepath.Split(safefile.Resolve(path))
	return git.Top(filepath.Clean(dir)) != "" && mayTrack(ctx, dir, name)
}

// ownLink reports whether the first link on the way to path points straight out
// of the checkout and is not in git, so that no clone brought it.
func (r repo) ownLink(ctx context.Context, path string) bool {
	link := ""
	for p := path; p != filepath.Dir(p); p = filepath.Dir(p) {
		if safefile.IsLink(p) {
			link = p
		}
	}
	dir := filepath.Dir(link)
	target, err := os.Readlink(link)
	if err != nil || r.top == "" || !inside(r.top, dir) && !inside(r.main, dir) {
		return false
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	if parent := filepath.Dir(filepath.Clean(target)); inside(r.top, parent) || inside(r.main, parent) {
		return false
	}
	top := git.Top(dir) // a submodule has its own
	name, err := filepath.Rel(top, link)
	return err == nil && !mayTrack(ctx, top, filepath.ToSlash(name))
}

// mayTrack reports whether git has a name below dir, in any case of letters, or cannot say.
func mayTrack(ctx context.Context, dir, name string) bool {
	listed, err := git.Run(ctx, dir, "ls-files", "--", ":(icase,literal)"+name)
	return err != nil || listed != ""
}
