// Package agentsmd keeps a generated block of rules in AGENTS.md and its kin,
// for tools that read such files and have no hooks.
//
// Start with [Sync]. Text outside the block is never changed, and [Remove]
// gives a file its old bytes back. Callers hold the store's lock.
package agentsmd

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"stet/canon"
	"stet/internal/git"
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
	Skipped   Change = "skipped" // a link that stet does not write through
)

// A Result reports on one file.
type Result struct {
	File     string // from the root, with forward slashes
	Change   Change
	Why      string  // it was skipped
	HeldBack int     // rules that the budget left out
	Options  Options // those of its block
}

// A FileError says why one file was left as it was, while the others were written.
type FileError struct {
	File  string
	Cause error
}

func (e FileError) Error() string { return e.File + " was left as it is: " + e.Cause.Error() }
func (e FileError) Unwrap() error { return e.Cause }

// FileErrors returns each [FileError] in an error of this package.
func FileErrors(err error) (found []FileError) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			found = append(found, FileErrors(err)...)
		}
	} else if one, ok := errors.AsType[FileError](err); ok {
		found = append(found, one)
	}
	return found
}

// Rules are what the blocks are made from.
type Rules struct {
	Entries []canon.Entry
	States  func(file string, e canon.Entry) bool // as [rulebook.Book.States]
}

// Sync writes the block into every surface under root. With nil options, each
// block keeps its own.
func Sync(root string, rules Rules, opts *Options) ([]Result, error) {
	return pass{edit: fill(root, rules, opts), idle: Unchanged}.run(root)
}

// Check returns what [Sync] would do with nil options, less what it would skip, and writes nothing.
func Check(root string, rules Rules) ([]Result, error) {
	return pass{edit: fill(root, rules, nil), idle: Unchanged, dry: true}.run(root)
}

// ListsScoped reports whether a block under root may list a rule that has globs.
func ListsScoped(root string) (found bool) {
	_, _ = pass{dry: true, edit: func(t target, d *document) Result { // Sync reports a file that cannot be read
		found = found || t.hookless || d.opts.All
		return Result{}
	}}.run(root)
	return found
}

func fill(root string, rules Rules, opts *Options) func(target, *document) Result {
	return func(t target, d *document) Result {
		if opts != nil {
			d.opts = *opts
		}
		if t.inherits(root, d) {
			return cutBlock(t, d)
		}
		var entries []canon.Entry
		for _, e := range rules.Entries {
			if !rules.States(e.Source, e) || !t.loads(root, e.Source, d) && !rules.States(t.name, e) {
				entries = append(entries, e)
			}
		}
		b := render(t, d, entries)
		if t.cursorRule && len(b.items) == 0 {
			d.cut()
		} else {
			d.put(b.String())
		}
		return Result{Change: Updated, HeldBack: b.heldBack, Options: d.opts}
	}
}

// Remove takes the block out of every surface under root. A file that stet
// made is deleted, unless someone has written in it.
func Remove(root string) ([]Result, error) {
	return pass{idle: Absent, edit: cutBlock}.run(root)
}

func cutBlock(_ target, d *document) Result {
	d.cut()
	return Result{Change: Removed, Options: d.opts}
}

// A pass is one edit of every target.
type pass struct {
	edit func(target, *document) Result
	idle Change // for a file that stays as it is
	dry  bool
}

func (p pass) run(root string) ([]Result, error) {
	var results []Result
	var errs []error
	for _, t := range targets(root) {
		r, err := p.rewrite(root, t)
		if err != nil {
			errs = append(errs, FileError{t.name, safefile.Cause(err)})
			continue
		}
		if r.File = t.name; r.Change != Skipped || !p.dry {
			results = append(results, r)
		}
	}
	return results, errors.Join(errs...)
}

func (p pass) rewrite(root string, t target) (Result, error) {
	if t.leadsOut(root) {
		return Result{Change: Skipped, Why: "a link that leads out of the project's files"}, nil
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

	edit, bare := p.edit, *d
	if bare.cut(); git.IsUnmadeLink(t.path, bare.String()) {
		if d.block == "" {
			return Result{Change: Skipped, Why: git.UnmadeLink}, nil
		}
		edit = cutBlock // an earlier release added it to the name of the link's target
	}
	r := edit(t, d)
	after := d.String()
	switch {
	case after == before:
		r.Change = p.idle
		return r, nil
	case d.own && strings.TrimSpace(after) == "":
		r.Change = Deleted
	case isNew:
		r.Change = Created
	}
	switch {
	case p.dry:
		return r, nil
	case r.Change == Deleted:
		return r, os.Remove(t.path)
	}
	return r, safefile.Write(t.path, encoding.Encode(after), 0o666)
}
