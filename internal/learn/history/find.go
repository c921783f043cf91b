package history

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/files"
)

// A File may hold a conversation.
type File struct {
	Path     string // absolute; of a conversation in a database, PATH#ID
	Size     int64
	Modified int64  // in Unix nanoseconds
	Owner    string // the assistant in whose directory it lies, if known
}

// Find lists, by path, the *.jsonl files below from, or from itself if it is a
// file. With an empty from it looks where each assistant keeps them.
func Find(from string, warn func(string)) ([]File, error) {
	var files []File
	if from == "" {
		for _, a := range Assistants() {
			if db := a.format.database; db != nil {
				files = append(files, db.files(a, warn)...)
				continue
			}
			for _, root := range a.format.roots() {
				files = append(files, filesBelow(root, a.Name, warn)...)
			}
		}
	} else if info, err := os.Stat(from); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", from, cmp.Or(errors.Unwrap(err), err))
	} else if info.IsDir() {
		files = filesBelow(from, "", warn)
	} else if path, err := filepath.Abs(from); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot read %s: it is not a file or a directory", from)
	} else {
		files = []File{{path, info.Size(), info.ModTime().UnixNano(), ""}}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

func filesBelow(root, owner string, warn func(string)) (found []File) {
	if abs, err := filepath.Abs(root); err == nil {
		root = abs
	}
	names, _, errs := files.Below(root, ".", math.MaxInt)
	for _, err := range errs {
		warn("skipped: " + err.Error())
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".jsonl") }) {
		path := filepath.Join(root, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			found = append(found, File{path, info.Size(), info.ModTime().UnixNano(), owner})
		}
	}
	return found
}
