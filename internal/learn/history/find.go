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
	"stet/internal/plain"
)

// ErrNoHistory reports that there is no conversation to read.
var ErrNoHistory = errors.New("no conversations found")

// ErrFormatMoved reports files in which nothing reads as typed by a person.
var ErrFormatMoved = errors.New("no typed turn was found, so the format has probably moved")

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
			if db := a.Record.database; db != nil {
				files = append(files, db.files(a, warn)...)
				continue
			}
			for _, root := range a.Record.roots() {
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

// A Yield is what came of reading a file.
type Yield struct {
	File
	Assistant string // "" if none recognised it
	Typed     int
	Aside     bool // a subagent held the conversation, not a person
}

// Assess returns [ErrNoHistory] or [ErrFormatMoved] if the files hold no typed
// turn. It warns if that is so of only one assistant's, or of its latest.
func Assess(yields []Yield, warn func(string)) error {
	yields = slices.DeleteFunc(slices.Clone(yields), func(y Yield) bool { return y.Aside || y.Size == 0 })
	spoke := func(y Yield) bool { return y.Typed > 0 }
	if len(yields) == 0 {
		return ErrNoHistory
	} else if !slices.ContainsFunc(yields, spoke) {
		return fmt.Errorf("in %s, %w", plain.Count(len(yields), "file"), ErrFormatMoved)
	}
	const suspicious = 10 // a few conversations of nothing but slash commands are ordinary
	slices.SortStableFunc(yields, func(a, b Yield) int { return cmp.Compare(b.Modified, a.Modified) })
	for _, a := range Assistants() {
		own := slices.DeleteFunc(slices.Clone(yields), func(y Yield) bool { return cmp.Or(y.Assistant, y.Owner) != a.Name })
		if silent := slices.IndexFunc(own, spoke); silent < 0 && len(own) > 0 {
			warn(fmt.Sprintf("in %s of %s, %v", plain.Count(len(own), "file"), a.Title, ErrFormatMoved))
		} else if silent >= suspicious {
			warn(fmt.Sprintf("in the latest %d files of %s, %v", silent, a.Title, ErrFormatMoved))
		}
	}
	return nil
}
