package safefile

import (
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

// ReadOwn is [Read] for a file that only stet makes, and so is never a link.
func ReadOwn(path string, limit int64) ([]byte, error) {
	if IsLink(path) {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errLink}
	}
	return Read(path, limit)
}

var errLink = errors.New("it is a link, which stet does not follow here")
