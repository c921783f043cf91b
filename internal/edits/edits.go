// Package edits works out the text that a client's edit tool would leave in a
// file, so that what is checked is what will be written.
//
// Start with [Exact]. Line ends come back as LF. The hook links it.
package edits

import (
	"slices"
	"strings"
	"unicode"

	"stet/internal/shell"
)

// Exact applies edits in order, and reports whether each one's old text was there.
func Exact(text string, edits []shell.Edit) (_ string, applied bool) {
	text = withLF(text)
	for _, e := range edits {
		old, count := withLF(e.Old), 1
		if e.All && old != "" {
			count = -1
		}
		if !strings.Contains(text, old) {
			return "", false
		}
		text = strings.Replace(text, old, e.New, count)
	}
	return text, true
}

// Rough is for edits whose old text is not there as given, which a client may
// still place by likeness or by asking its model. It adds each line that they
// bring in, near the text that they seem to mean and indented like it, and
// takes nothing out.
func Rough(text string, edits []shell.Edit) string {
	lines := strings.Split(withLF(text), "\n")
	for _, e := range edits {
		old, present := map[string]bool{}, map[string]bool{"": true}
		for line := range strings.Lines(e.Old) {
			old[withoutSpaces(line)] = true
		}
		at := len(lines) - 1
		for i, line := range slices.Backward(lines) {
			line = withoutSpaces(line)
			if line != "" && old[line] {
				at = i
			}
			present[line] = true
		}
		var added []string
		for line := range strings.SplitSeq(withLF(e.New), "\n") {
			if !old[withoutSpaces(line)] && !present[withoutSpaces(line)] {
				added = append(added, indent(lines[at])+strings.TrimPrefix(line, indent(e.New)))
			}
		}
		lines = slices.Insert(lines, at, added...)
	}
	return strings.Join(lines, "\n")
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func withoutSpaces(line string) string {
	return strings.Join(strings.FieldsFunc(line, unicode.IsSpace), "")
}

func indent(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
