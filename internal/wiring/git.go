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

// findRepo fails only if git refuses the repository, which must not pass for there being none.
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

// inMain returns the directory in the main checkout that answers to dir.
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

// wiredIn reports whether d has stet's hooks in a commit, or with "" in the index.
func (d *document) wiredIn(ctx context.Context, commit string) bool {
	dir, name := filepath.Split(safefile.Resolve(d.path))
	text, err := git.Run(ctx, dir, "cat-file", "blob", commit+":./"+name)
	then := &document{file: &file{new: contents{text, true}}, format: d.format}
	return err == nil && then.load() == nil && len(then.hooks()) > 0
}

// cloned reports whether the file at path may have come with a clone: git has
// it, in any case of letters and behind any link, or cannot say.
func cloned(ctx context.Context, path string) bool {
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

// exclusion goes at the top of the file, where it needs no line end before it.
func exclusion(name string) string {
	return "# Added by stet: these settings are for this machine only.\n**/" + name + "\n"
}

// hide keeps the file called name, in each of dirs, out of git status.
func (p *Plan) hide(ctx context.Context, name string, dirs []string) error {
	needed := false
	for _, dir := range dirs {
		_, err := git.Run(ctx, dir, "check-ignore", "--quiet", "--no-index", "--", name)
		needed = needed || err != nil
	}
	if !needed || p.repo.exclude == "" {
		return nil
	}
	f, err := p.open(p.repo.exclude)
	if err != nil || strings.Contains(f.new.text, exclusion(name)) {
		return err
	}
	if f.new.text == "" {
		f.noteEmpty()
	}
	f.new = contents{exclusion(name) + f.new.text, true}
	return nil
}

// unhide is the inverse of hide.
func (p *Plan) unhide(name string) error {
	if p.repo.exclude == "" {
		return nil
	}
	f, err := p.open(p.repo.exclude)
	if err != nil {
		return err
	}
	before := f.new.text
	if f.new.text = strings.Replace(before, exclusion(name), "", 1); before != "" && f.new.text == "" {
		f.vacate("")
		f.new.text = ""
	}
	return nil
}

// advise says whether to commit f, which its checkout calls name. One that stet
// made, with a path in it, is hidden from git.
func (p *Plan) advise(ctx context.Context, f *file, name string, hasPath bool) error {
	const share = "to share it, put stet on PATH and wire again with --project"
	switch {
	case p.repo.main == "":
		return nil
	case !hasPath:
		if f.new != f.old {
			p.Shareable = append(p.Shareable, f.name)
		}
		return p.unhide(name)
	case f.new == f.old:
		return nil
	case !f.old.exists && !tracked(ctx, f.path):
		p.Notes = append(p.Notes, f.name+" has a path on this machine, so git ignores it; "+share)
		return p.hide(ctx, name, []string{p.root})
	}
	p.Notes = append(p.Notes, f.name+" now has a path on this machine, so do not commit that; "+share)
	return nil
}
