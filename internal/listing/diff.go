package listing

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A Diff is a unified diff, with its file headers taken out of the text.
type Diff []File

// A File is one file's part of a diff.
type File struct {
	Name  string // empty if the diff does not say
	Lines []string
}

var (
	hunkHeader = regexp.MustCompile(`^@@ -\d+(?:,\d+)? \+(\d+)`)
	fileStart  = regexp.MustCompile(`^(diff |Index: |Only in |Binary files |\*\*\* \w+ File: )`)
	fileDetail = regexp.MustCompile(`^(index |(old|new|new file|deleted file) mode |(rename|copy) (from|to) |(dis)?similarity index |Binary files |--- |\+\+\+ |====)`)
)

// ParseDiff reads a unified diff of the file called name, or of those that its
// headers name. It does not trust the counts in hunk headers, which are often typed.
func ParseDiff(text, name string) Diff {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	starts := func(i int, prefix string) bool { return i < len(lines) && strings.HasPrefix(lines[i], prefix) }
	d := Diff{{Name: name}}
	for i, line := range lines {
		file := &d[len(d)-1]
		begins := fileStart.MatchString(line) || starts(i, "--- ") && starts(i+1, "+++ ")
		if begins && len(file.Lines) > 0 {
			d = append(d, File{})
			file = &d[len(d)-1]
		}
		switch header := begins || len(file.Lines) == 0 && fileDetail.MatchString(line); {
		case !header:
			file.Lines = append(file.Lines, line)
		case starts(i, "--- ") || starts(i, "+++ "):
			if name, _, _ := strings.Cut(line[4:], "\t"); name != "/dev/null" {
				file.Name = strings.TrimPrefix(strings.TrimPrefix(name, "a/"), "b/")
			}
		}
	}
	return d
}

// Lines highlights the diff. Each file is headed by its name if named is set,
// and otherwise, where there are several, by its number.
func (d Diff) Lines(named bool) []Line {
	lines := []Line{}
	for i, file := range d {
		heading := ""
		if named {
			heading = file.Name
		}
		if heading != "" || len(d) > 1 {
			lines = append(lines, Line{Kind: "file", Spans: []Span{{"", cmp.Or(heading, fmt.Sprint("File ", i+1))}}})
		}
		lines = append(lines, file.highlight(path.Ext(file.Name))...)
	}
	return lines
}

func (f File) highlight(lang string) []Line {
	var code strings.Builder
	for _, line := range f.Lines {
		if strings.IndexAny(line, "+- ") == 0 {
			line = line[1:]
		}
		code.WriteString(line + "\n")
	}
	lines := Code(code.String(), lang)[:len(f.Lines)]
	n := 0 // in the new file; 0 until a hunk header says
	for i, raw := range f.Lines {
		line := &lines[i]
		line.N = 0
		switch {
		case strings.HasPrefix(raw, "@@") || strings.HasPrefix(raw, `\ `):
			line.Kind, line.Spans = "hunk", []Span{{"", raw}}
			if m := hunkHeader.FindStringSubmatch(raw); m != nil {
				n, _ = strconv.Atoi(m[1])
			}
		case strings.HasPrefix(raw, "-"):
			line.Kind = "del"
		default:
			if strings.HasPrefix(raw, "+") {
				line.Kind = "add"
			}
			if n > 0 {
				line.N, n = n, n+1
			}
		}
	}
	return lines
}

// Compare returns the changes from one text in lang to another: none if they are the same.
func Compare(from, to, lang string) []Line {
	ended := func(text string) string { return strings.TrimSuffix(text, "\n") + "\n" }
	return changes(ended(from), ended(to), lang)
}

// changes compares texts whose every line is ended.
func changes(from, to, lang string) []Line {
	unified := strings.TrimSuffix(udiff.Unified("from", "to", from, to), "\n")
	if unified == "" {
		return []Line{}
	}
	return File{Lines: strings.Split(unified, "\n")[2:]}.highlight(lang)
}
