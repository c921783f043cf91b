// Package agentsmd keeps a generated block of rules in AGENTS.md and similar
// files, for tools that read them and have no hooks.
//
// Start with [Sync]. A block holds only what its readers get from no other file.
// Text outside it is never changed, and [Remove] gives a file its old bytes
// back. Callers hold the store's lock.
package agentsmd

import (
	"errors"

	"stet/canon"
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
	Why      string  // why it was skipped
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
	List   func(scoped bool) ([]canon.Entry, error) // may leave out the scoped rules, unless asked for them
	States func(file string, e canon.Entry) bool    // as [rulebook.Book.States]
}

// Sync writes the blocks that the clients under root need, and takes out any
// other. With nil options, each block keeps its own.
func Sync(root string, rules Rules, opts *Options) ([]Result, error) {
	return pass{ifUntouched: Unchanged}.fill(root, rules, opts)
}

// Check returns what [Sync] would do with nil options, less what it would skip, and writes nothing.
func Check(root string, rules Rules) ([]Result, error) {
	return pass{ifUntouched: Unchanged, dry: true}.fill(root, rules, nil)
}

// Remove takes the block out of every block file under root. A file that stet
// made is deleted, unless someone has written in it.
func Remove(root string) ([]Result, error) {
	return pass{ifUntouched: Absent}.run(&plan{project: readProject(root)})
}

// A pass is one run over all the files that may hold a block.
type pass struct {
	ifUntouched Change // what to report for a file that stays as it is
	dry         bool   // write nothing
}

func (p pass) fill(root string, rules Rules, opts *Options) ([]Result, error) {
	project := readProject(root)
	project.setOptions(opts)
	pl, err := newPlan(project, rules)
	if err != nil {
		return nil, err
	}
	return p.run(pl)
}

func (p pass) run(pl *plan) ([]Result, error) {
	var results []Result
	var errs []error
	for _, s := range pl.blockFiles {
		r, err := p.rewrite(pl, s)
		if err != nil {
			errs = append(errs, FileError{s.name, safefile.Cause(err)})
		} else if p.reports(s, r.Change) {
			results = append(results, r)
		}
	}
	return results, errors.Join(errs...)
}

// reports leaves out the files that nobody would expect a block in.
func (p pass) reports(s *blockFile, change Change) bool {
	switch change {
	case Skipped:
		return !p.dry && (s.exists || s.name == agentsFile)
	case Unchanged:
		return s.exists && !s.legacy
	case Absent:
		return s.exists && !s.legacy || s.name == agentsFile
	}
	return true
}

func (p pass) rewrite(pl *plan, s *blockFile) (Result, error) {
	if s.err != nil {
		return Result{}, s.err
	}
	// Where git checks a link out as a plain file, an earlier release added a block to that
	// file. Such a block is cut below.
	if s.skip != "" && (s.doc == nil || s.doc.block == "") {
		return Result{File: s.name, Change: Skipped, Why: s.skip}, nil
	}
	b, wanted := pl.block(s)
	if wanted {
		s.doc.put(b.String())
	} else {
		s.doc.cut()
	}
	r := Result{File: s.name, Change: s.change(), HeldBack: b.heldBack, Options: s.doc.opts}
	if r.Change == "" {
		r.Change = p.ifUntouched
	} else if !p.dry {
		return r, s.save(pl.root, r.Change)
	}
	return r, nil
}
