package safefile

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Within reports whether path, once links are followed, is at or below dir and
// in no .git there. A cloned repository chooses where its links lead.
func Within(dir, path string) bool {
	lands := Resolve(path)
	rel, err := filepath.Rel(Resolve(dir), lands)
	isGit := func(name string) bool { return strings.EqualFold(name, ".git") }
	// "missing/../link" resolves to a path that still has a link in it.
	return err == nil && filepath.IsLocal(rel) && Resolve(lands) == lands &&
		!slices.ContainsFunc(strings.Split(rel, string(filepath.Separator)), isGit)
}

// Bounds returns the directory that a project's links must stay [Within]: its
// git checkout, or else the project itself.
func Bounds(root string) string { return cmp.Or(CheckoutTop(root), root) }

// LeadsOut reports whether a link takes a clean path below root out of root's
// [Bounds]. It is quick when there is no link on the way.
func LeadsOut(root, path string) bool {
	for p := path; len(p) > len(root); p = filepath.Dir(p) {
		if IsLink(p) {
			return !Within(Bounds(root), path)
		}
	}
	return false
}

// ReadOwn is [Read] for a file that only stet makes, and so is never a link.
func ReadOwn(path string, limit int64) ([]byte, error) {
	if IsLink(path) {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errLink}
	}
	return Read(path, limit)
}

var errLink = errors.New("it is a link, which stet does not follow here")
