package listing

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var oldRange = regexp.MustCompile(`^@@ -(\d{1,9})(,0\b)?`)

// Between returns the changes from the code that one diff would leave to the
// code that another would: none if they leave the same. It names no file.
func Between(from, to Diff) []Line {
	lines := []Line{}
	pairs := pairFiles(from, to)
	for i, pair := range pairs {
		changed := betweenFiles(pair[0], pair[1])
		if len(changed) > 0 && len(pairs) > 1 {
			lines = append(lines, Line{Kind: "file", Spans: []Span{{"", fmt.Sprint("File ", i+1)}}})
		}
		lines = append(lines, changed...)
	}
	return lines
}

// Result returns the lines that the diff shows, as it would leave them.
func (d Diff) Result() string {
	var text strings.Builder
	for _, file := range d {
		text.WriteString(editOf(file).result())
	}
	return text.String()
}

// pairFiles matches files by name, or with an empty one. Two lone files are a pair whatever their names.
func pairFiles(from, to Diff) (pairs [][2]File) {
	if len(from) == 1 && len(to) == 1 {
		return [][2]File{{from[0], to[0]}}
	}
	rest := slices.Clone(to)
	for _, file := range from {
		other := File{Name: file.Name}
		if at := slices.IndexFunc(rest, func(f File) bool { return f.Name == file.Name }); at >= 0 {
			other = rest[at]
			rest = slices.Delete(rest, at, at+1)
		}
		pairs = append(pairs, [2]File{file, other})
	}
	for _, file := range rest {
		pairs = append(pairs, [2]File{{Name: file.Name}, file})
	}
	return pairs
}

// An edit is what a diff says of a file, by the original's line numbers.
type edit struct {
	original map[int]string
	removed  map[int]bool
	added    map[int][]string // before that line
}

func editOf(f File) edit {
	e := edit{map[int]string{}, map[int]bool{}, map[int][]string{}}
	n := 1
	for _, line := range f.Lines {
		switch {
		case strings.HasPrefix(line, `\ `):
		case strings.HasPrefix(line, "@@"):
			if m := oldRange.FindStringSubmatch(line); m != nil {
				start, _ := strconv.Atoi(m[1])
				if m[2] != "" {
					start++ // an empty range names the line before it
				}
				n = max(n, start)
			}
		case strings.HasPrefix(line, "+"):
			e.added[n] = append(e.added[n], line[1:])
		case strings.HasPrefix(line, "-"):
			e.original[n], e.removed[n] = line[1:], true
			n++
		default:
			e.original[n] = strings.TrimPrefix(line, " ")
			n++
		}
	}
	return e
}

// apply returns what the edit leaves of some of the original's lines.
func (e edit) apply(original map[int]string, numbers []int) string {
	var text strings.Builder
	for _, n := range numbers {
		for _, line := range e.added[n] {
			text.WriteString(line + "\n")
		}
		if line, known := original[n]; known && !e.removed[n] {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

func (e edit) result() string { return e.apply(e.original, numbersOf(e)) }

// numbersOf lists, in order, the lines that any of the edits shows or adds before.
func numbersOf(edits ...edit) (numbers []int) {
	for _, e := range edits {
		numbers = slices.AppendSeq(slices.AppendSeq(numbers, maps.Keys(e.original)), maps.Keys(e.added))
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// betweenFiles rebuilds as much of the original as the two diffs show, applies each, and compares the results.
func betweenFiles(from, to File) (lines []Line) {
	a := editOf(from)
	b := editOf(to)
	lang := path.Ext(to.Name)
	original := maps.Clone(a.original)
	for n, line := range b.original {
		if other, known := original[n]; known && other != line {
			return betweenUnaligned(a, b, lang)
		}
		original[n] = line
	}
	numbers := numbersOf(a, b)
	for len(numbers) > 0 {
		run := 1
		for run < len(numbers) && numbers[run] == numbers[run-1]+1 {
			run++
		}
		lines = append(lines, compareParts(a.apply(original, numbers[:run]), b.apply(original, numbers[:run]), lang)...)
		numbers = numbers[run:]
	}
	return lines
}

// betweenUnaligned compares edits that disagree about the original, as typed diffs often do.
func betweenUnaligned(a, b edit, lang string) []Line {
	original := func(e edit) string { return edit{}.apply(e.original, numbersOf(e)) }
	if a.result() != b.result() {
		return compareParts(a.result(), b.result(), lang)
	}
	// They write the same over different lines: undo one, and do the other.
	return append(compareParts(a.result(), original(a), lang), compareParts(original(b), b.result(), lang)...)
}

// compareParts compares parts of a file. It gives no line numbers, which would not be the file's.
func compareParts(from, to, lang string) []Line {
	lines := changes(from, to, lang)
	for i := range lines {
		lines[i].N = 0
		if lines[i].Kind == "hunk" {
			lines[i].Spans = []Span{{"", "⋯"}}
		}
	}
	return lines
}
