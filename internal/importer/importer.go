// Package importer reads other tools' files of instructions, and cuts them into
// the units that their authors wrote.
//
// Start with [Find] and [Read]. A [Unit] is a contiguous piece of its file, word
// for word; the manual calls it a passage. Only Markdown's structure decides where
// one ends (split.go), so any language is read alike. Its scope comes from its
// file (globs.go), or else from the paths or the command that it names (scope.go).
// [File.Follow] finds what has changed since an import.
//
// The package writes nothing: [File.Without] returns what a move would leave.
package importer

import (
	"errors"
	"path/filepath"
	"strings"

	"stet/internal/files"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/secret"
)

// MaxFileBytes is the size of the largest file that is read.
const MaxFileBytes = 4 << 20

// A File is a file of instructions that has been read.
type File struct {
	Name    string   // from the root, with forward slashes
	Aliases []string // the names of links to it
	Globs   []string // the scope that its front matter or its folder gives it
	Units   []Unit
	Data    []byte // as it was read
	// Rules is set if the file holds another tool's rules and no prose, so that its units cannot be moved.
	Rules bool

	dir      string // the directory that its paths are relative to, with a final slash
	encoding plain.Encoding
	raw      []string // its lines, each with its line end
	lines    []string // the same, repaired and without line ends
	body     int      // the first line after the front matter, from 0
	outline  []*section
}

// A Skip is a piece of a file that was not taken or, with no line, a whole file.
type Skip struct {
	Source string `json:"source"`
	Line   int    `json:"line,omitempty"`
	Last   int    `json:"last,omitempty"`
	Why    string `json:"why"`
	Text   string `json:"text,omitempty"` // how the piece starts
	Failed bool   `json:"-"`              // the file could not be understood
}

// Read returns the named files under root. A file with several names is read
// once. The index tells which of the paths that a unit names exist.
func Read(root string, names []string, index *files.Index) (found []*File, skipped []Skip) {
	sources, skipped := resolve(root, names)
	repo := newRepository(root, index)
	for _, s := range sources {
		f, err := s.read(root, repo)
		if err != nil {
			skipped = append(skipped, Skip{Source: s.name, Why: err.Error(), Failed: !errors.Is(err, errOnRequest) && !errors.Is(err, errNotInForce)})
			continue
		}
		found = append(found, f)
	}
	return found, skipped
}

func (s source) read(root string, repo *repository) (*File, error) {
	f, err := load(filepath.Join(root, s.name))
	if err != nil {
		return nil, err
	}
	f.Name = s.name
	f.Aliases = s.aliases
	f.dir = s.dir
	switch {
	case isCanon(f):
		return f, f.readCanon(root)
	case s.format == hookify:
		return f, f.readHookify()
	}
	front, err := readFrontMatter(f.lines)
	if err != nil {
		return nil, err
	}
	f.body = front.length
	if f.Globs, err = s.globs(root, front); err != nil {
		return nil, err
	}
	return f, f.split(repo)
}

func load(path string) (*File, error) {
	data, err := safefile.Read(path, MaxFileBytes)
	if errors.Is(err, safefile.ErrTooLarge) {
		err = errors.New("it is over 4 MB")
	}
	if err != nil {
		return nil, safefile.Cause(err)
	}
	text, encoding, err := plain.Decode(data)
	if err != nil {
		return nil, err
	}
	f := &File{Data: data, encoding: encoding}
	for text != "" {
		end := strings.IndexAny(text, "\r\n") + 1
		if end == 0 {
			end = len(text)
		} else if strings.HasPrefix(text[end-1:], "\r\n") {
			end++
		}
		line := strings.TrimRight(plain.Repair(text[:end]), "\r\n")
		f.raw = append(f.raw, text[:end])
		f.lines = append(f.lines, plain.Text(strayMarks.Replace(line)))
		text = text[end:]
	}
	return f, nil
}

// strayMarks are left by joining files, and by old editors at the end of one.
var strayMarks = strings.NewReplacer("\ufeff", "", "\x1a", "")

// LineCount returns how many lines the file has.
func (f *File) LineCount() int { return len(f.lines) }

// Outside returns the first and last number of each run of lines that is in no unit and
// is not blank: front matter, comments, stet's own text, and headings that units share.
func (f *File) Outside() [][2]int {
	inUnit := make([]bool, len(f.lines))
	for _, u := range f.Units {
		for i := u.Line - 1; i < u.Last; i++ {
			inUnit[i] = true
		}
	}
	runs := [][2]int{}
	open := false
	for i, line := range f.lines {
		switch {
		case inUnit[i]:
			open = false
		case isBlank(line):
		case open:
			runs[len(runs)-1][1] = i + 1
		default:
			runs = append(runs, [2]int{i + 1, i + 1})
			open = true
		}
	}
	return runs
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func holdsCredential(text string) bool { return secret.Find(text) != "" }
