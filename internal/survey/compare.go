package survey

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A Change is what happened to one file between two surveys.
type Change struct {
	Name  string
	What  string // changed, created or removed
	State string // tells this change from a later one
}

// Since returns the changes from an earlier survey of root, by name. If either
// is incomplete it may miss some, but it reports none that did not happen.
func (s Survey) Since(before Survey, root string) (changes []Change) {
	old, now := before.files, s.files
	for len(old)+len(now) > 0 {
		switch {
		case len(now) == 0 || len(old) > 0 && old[0].name < now[0].name:
			if s.Complete && !exists(filepath.Join(root, old[0].name)) {
				changes = append(changes, Change{old[0].name, "removed", old[0].stat})
			}
			old = old[1:]
		case len(old) == 0 || now[0].name < old[0].name:
			if before.Complete {
				changes = append(changes, Change{now[0].name, "created", now[0].stat})
			}
			now = now[1:]
		default:
			if old[0].differs(now[0]) {
				changes = append(changes, Change{now[0].name, "changed", now[0].stat})
			}
			old, now = old[1:], now[1:]
		}
	}
	return changes
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s state) differs(other state) bool {
	if s.sum != "" && other.sum != "" {
		return s.sum != other.sum
	}
	return s.stat != other.stat
}

// Encode returns the survey in the form that [Decode] reads.
func (s Survey) Encode() []byte {
	data := make([]byte, 0, 16+80*len(s.files))
	for _, f := range s.files {
		for _, field := range [...]string{f.name, f.stat, f.sum} {
			data = append(append(data, field...), 0)
		}
	}
	return strconv.AppendBool(data, s.Complete) // last, so that one cut short is incomplete
}

// Decode reads an encoded survey, or as much of it as there is.
func Decode(data string) Survey {
	fields := strings.Split(data, "\x00")
	s := Survey{files: make([]state, 0, len(fields)/3)}
	for ; len(fields) > 3; fields = fields[3:] {
		s.files = append(s.files, state{fields[0], fields[1], fields[2]})
	}
	s.Complete = len(fields) == 1 && fields[0] == "true"
	return s
}
