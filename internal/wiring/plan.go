package wiring

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/git"
	"stet/internal/safefile"
)

const maxFileSize = 8 << 20

// A Plan is a set of edits that have been worked out but not yet made.
type Plan struct {
	// Notes are for the person: what the plan leaves undone, and why.
	Notes []string
	// Shareable are the changed files that hold no path, and so suit the whole team.
	Shareable []string

	root       string
	user       bool   // the files are the person's own, and root is above the client's folder
	project    string // with user, a project to check them against, or ""
	repo       repo
	gitRefusal *Problem // set if git refuses to work in the repository
	files      []*file
	receipt    receipt
	// ownLink reports whether the person made the link that takes a path out of the checkout.
	ownLink func(path string) bool
}

// A Change is one file that a plan created, updated or deleted.
type Change struct {
	Path   string // from the project root
	Action string
}

// A file is the text of one file, as it was found and as it is to be.
type file struct {
	path     string
	name     string // from the project root, with slashes
	old, new contents
	recorded map[string]string // its part of the receipt
}

type contents struct {
	text   string
	exists bool
}

func (c Client) newPlan(ctx context.Context, o Options) (*Plan, error) {
	root := o.Root
	if o.User {
		return c.newUserPlan(root)
	}
	if err := checkRoot(root); err != nil {
		return nil, err
	}
	root = safefile.Resolve(root) // as git reports its paths
	p := &Plan{root: root}
	p.repo, p.gitRefusal = findRepo(ctx, root)
	p.ownLink = func(path string) bool { return p.repo.ownLink(ctx, path) }
	p.receipt = readReceipt(root, c.Client)
	return p, nil
}

// open reads a file, which need not exist, and makes it part of the plan.
func (p *Plan) open(path string) (*file, error) {
	if i := slices.IndexFunc(p.files, func(f *file) bool { return f.path == path }); i >= 0 {
		return p.files[i], nil
	}
	if path != p.repo.exclude && p.leadsOut(path) && !p.ownLink(path) {
		return nil, problemf("replace the link with a file or directory of the project's own", "%s leads out of the project's files, through a link", p.relative(path))
	}
	f, err := readFile(path, p.relative(path))
	if err != nil {
		return nil, err
	}
	f.recorded = p.receipt.of(f.name)
	if !f.old.exists {
		clear(f.recorded)
	}
	p.files = append(p.files, f)
	return f, nil
}

// leadsOut reports whether a link, which may have come with a clone, takes path
// out of this checkout and the main one.
func (p *Plan) leadsOut(path string) bool {
	return !p.user && !safefile.Within(git.Bounds(p.root), path) && (p.repo.main == "" || !safefile.Within(p.repo.main, path))
}

// readFile reads a file that need not exist. Messages call it name.
func readFile(path, name string) (*file, error) {
	f := &file{path: path, name: name}
	data, err := safefile.Read(path, maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, problemf("make it a readable file, then run the command again", "cannot read %s: %v", f.name, safefile.Cause(err))
	}
	if git.IsUnmadeLink(path, string(data)) {
		return nil, problemf(git.MakeLinks+", then run the command again", "%s is %s", f.name, git.UnmadeLink)
	}
	f.old = contents{string(data), err == nil}
	f.new = f.old
	return f, nil
}

func (p *Plan) relative(path string) string {
	if p.user {
		return fromHome(path)
	}
	if rel, err := filepath.Rel(p.root, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// foundFile is the receipt's key for a file that was there, with nothing in it.
const foundFile = "file"

// noteEmpty is called before the first thing goes into a file that holds nothing.
func (f *file) noteEmpty() {
	if f.old.exists {
		f.recorded[foundFile] = f.old.text
	}
}

// restoreEmpty is called when the last thing has been taken out of a file. The file gets
// back the text that it had before wiring, or is deleted if wiring made it. A symlink
// is the person's own, so it stays, and its target gets the text blank.
func (f *file) restoreEmpty(blank string) {
	text, existed := f.recorded[foundFile]
	if _, err := os.Readlink(f.path); err == nil && !existed {
		text, existed = blank, true
	}
	f.new = contents{text, existed}
	delete(f.recorded, foundFile)
}

// Apply makes the edits. If one fails, those before it are undone.
func (p *Plan) Apply() ([]Change, error) {
	changes := []Change{}
	var done []*file
	// If this process is killed during the edits, a second run cannot see what was there
	// before. So a first receipt is saved ahead of them, unless that would create .stet.
	_, statErr := os.Stat(filepath.Join(p.root, ".stet"))
	early := p.receipt.saved == "" && (statErr == nil || p.user)
	marked := p.receipt.marked()
	undo := func() {
		for _, f := range slices.Backward(done) {
			_ = p.put(f.path, f.old) // the first error is the one to report
		}
		if early {
			clear(p.receipt.files)
			p.receipt.wired = marked
			_ = p.receipt.save()
		}
	}
	p.noteEmptyDirs()
	if early {
		_ = p.receipt.save() // the one below reports a failure
	}
	for _, f := range p.files {
		if f.new == f.old {
			continue
		}
		if err := p.put(f.path, f.new); err != nil {
			undo()
			return nil, problemf("make it writable, then run the command again", "cannot write %s: %v; nothing was changed", f.name, safefile.Cause(err))
		}
		done = append(done, f)
		action := "updated"
		if !f.old.exists {
			action = "created"
		} else if !f.new.exists {
			action = "deleted"
		}
		changes = append(changes, Change{f.name, action})
	}
	for _, f := range done {
		if !f.new.exists {
			delete(p.receipt.of(p.relative(filepath.Dir(f.path))), foundFile)
		}
	}
	if err := p.receipt.save(); err != nil {
		undo()
		return nil, problemf("make "+p.relative(filepath.Dir(filepath.Dir(p.receipt.path)))+" writable, then run the command again", "%v; nothing was changed", err)
	}
	return changes, nil
}

// noteEmptyDirs records each empty directory that is about to get a file.
func (p *Plan) noteEmptyDirs() {
	for _, f := range p.files {
		dir := filepath.Dir(f.path)
		if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 && f.new.exists {
			p.receipt.of(p.relative(dir))[foundFile] = ""
		}
	}
}

// put writes a file, or deletes it with the directories that held nothing else.
func (p *Plan) put(path string, c contents) error {
	if c.exists {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return safefile.Write(path, []byte(c.text), p.mode())
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	for dir := filepath.Dir(path); dir != p.root; dir = filepath.Dir(dir) {
		_, existed := p.receipt.of(p.relative(dir))[foundFile]
		info, err := os.Lstat(dir)
		if existed || err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return nil
}

// inside reports whether path is dir or lies below it, once links are followed.
func inside(dir, path string) bool {
	rel, err := filepath.Rel(safefile.Resolve(dir), safefile.Resolve(path))
	return err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+string(filepath.Separator))
}
