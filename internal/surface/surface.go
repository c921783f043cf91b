// Package surface keeps a generated block of rules in AGENTS.md and its kin,
// for tools that read such files and have no hooks.
//
// Start with [Sync]. Text outside the block is never changed, and [Remove]
// gives a file its old bytes back. Callers hold the store's lock.
package surface

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/safefile"
)

const maxFileBytes = 32 << 20

// Options say what a block holds. They are kept in its opening marker.
type Options struct {
	All    bool // scoped rules too, where hooks would deliver them
	Budget int  // in tokens
}

// A Change is what happened to a file.
type Change string

// Removed and Absent speak of the block, the others of the file.
const (
	Created   Change = "created"
	Updated   Change = "updated"
	Unchanged Change = "unchanged"
	Removed   Change = "removed"
	Deleted   Change = "deleted"
	Absent    Change = "absent"
)

// A Result reports on one file.
type Result struct {
	File     string // from the root, with forward slashes
	Change   Change
	HeldBack int // rules that the budget left out
}

type fileError struct{ error }

func (e fileError) Unwrap() error { return e.error }

// IsFileError reports whether err is about files that were left as they were,
// while the others were written.
func IsFileError(err error) bool {
	_, ok := errors.AsType[fileError](err)
	return ok
}

// Sync writes the block into every surface under root. With nil options, each
// block keeps its own.
func Sync(root string, rules []canon.Entry, opts *Options) ([]Result, error) {
	return each(root, func(t target, d *document) Result {
		if opts != nil {
			d.opts = *opts
		}
		body, heldBack := render(t, d, rules)
		if body == "" {
			d.cut()
		} else {
			d.put(body)
		}
		return Result{Change: Updated, HeldBack: heldBack}
	}, Unchanged)
}

// Remove takes the block out of every surface under root. A file that stet
// made is deleted, unless someone has written in it.
func Remove(root string) ([]Result, error) {
	return each(root, func(_ target, d *document) Result {
		d.cut()
		return Result{Change: Removed}
	}, Absent)
}

// A target is one file to keep a block in.
type target struct {
	name, path string
	hookless   bool // its tool gets scoped rules by no other route
	cursorRule bool
}

// targets returns AGENTS.md and the other surfaces that exist, each real file once.
func targets(root string) []target {
	all := []target{
		{name: "AGENTS.md"},
		{name: "CLAUDE.md"},
		{name: ".cursorrules", hookless: true},
		{name: ".windsurfrules", hookless: true},
		{name: ".github/copilot-instructions.md", hookless: true},
	}
	entries, _ := os.ReadDir(filepath.Join(root, ".cursor", "rules"))
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".mdc") {
			all = append(all, target{name: ".cursor/rules/" + e.Name(), hookless: true, cursorRule: true})
		}
	}
	var found []target
	for i, t := range all {
		t.path = safefile.Resolve(filepath.Join(root, t.name))
		if same := slices.IndexFunc(found, func(f target) bool { return f.path == t.path }); same >= 0 {
			found[same].hookless = found[same].hookless || t.hookless
		} else if info, err := os.Stat(t.path); i == 0 || err == nil && !info.IsDir() {
			found = append(found, t)
		}
	}
	return found
}

// each lets edit change every target, and reports idle for a file that stays as it is.
func each(root string, edit func(target, *document) Result, idle Change) ([]Result, error) {
	var results []Result
	var errs []error
	for _, t := range targets(root) {
		r, err := t.rewrite(root, edit, idle)
		if err != nil {
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err
			}
			errs = append(errs, fileError{fmt.Errorf("%s was left as it is: %w", t.name, err)})
			continue
		}
		r.File = t.name
		results = append(results, r)
	}
	return results, errors.Join(errs...)
}

func (t target) rewrite(root string, edit func(target, *document) Result, idle Change) (Result, error) {
	// A cloned repository chooses where its links lead.
	rel, err := filepath.Rel(safefile.Resolve(root), t.path)
	if top, _, _ := strings.Cut(filepath.ToSlash(rel), "/"); err != nil || !filepath.IsLocal(rel) || strings.EqualFold(top, ".git") || strings.EqualFold(top, ".stet") {
		return Result{}, errors.New("it is a link that leads out of the project's files")
	}
	data, err := safefile.Read(t.path, maxFileBytes)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return Result{}, err
	}
	before, encoding, err := plain.Decode(data)
	if err != nil {
		return Result{}, err
	}
	d, err := parse(before)
	if err != nil {
		return Result{}, err
	}
	d.own = d.own || isNew

	r := edit(t, d)
	switch after := d.String(); {
	case after == before:
		r.Change = idle
	case d.own && strings.TrimSpace(after) == "":
		r.Change, err = Deleted, os.Remove(t.path)
	default:
		if isNew {
			r.Change = Created
		}
		sweep(t.path)
		err = safefile.Write(t.path, encoding.Encode(after), 0o666)
	}
	return r, err
}

// sweep removes what a writer killed while replacing path left beside it.
// Unlike [safefile.Sweep] it spares other files' temporaries, since not every
// writer in a project's root holds the store's lock.
func sweep(path string) {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "."+name+".") && strings.HasSuffix(e.Name(), ".stet-tmp") {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
