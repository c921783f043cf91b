package learn

import (
	"slices"
	"strings"

	"stet/internal/plain"
)

// merge replaces stet's own lines in text with fresh ones. The person's lines
// stay where they are, and what they changed or deleted is not brought back.
func (b *ledger) merge(text string, fresh []profileLine) string {
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	lineIndex := func(line string) int {
		return slices.IndexFunc(lines, func(l string) bool { return strings.TrimSpace(l) == line })
	}
	old := b.Written
	b.Written = map[string]profileLine{}
	moved := map[string]bool{}
	for key, w := range old {
		at, i := lineIndex(w.Line), slices.IndexFunc(fresh, func(f profileLine) bool { return f.Key == key })
		switch {
		case at < 0:
			b.Dropped = append(b.Dropped, w)
		case i < 0:
			lines = slices.Delete(lines, at, at+1)
		case fresh[i].Heading != w.Heading && headingAbove(lines, at) == w.Heading:
			lines = withoutLine(lines, at, lineIndex(w.Heading))
			moved[key] = true
		default:
			lines[at], b.Written[key] = fresh[i].Line, fresh[i]
		}
	}
	for _, w := range fresh {
		_, done := b.Written[w.Key]
		isTheirs := strings.Contains(strings.Join(lines, "\n"), w.Text) || slices.ContainsFunc(b.Dropped, func(d profileLine) bool { return d.Key == w.Key || alike(d.Text, w.Text) })
		if done || isTheirs && !moved[w.Key] {
			continue
		}
		if first := slices.IndexFunc(lines, func(l string) bool { return l == correctionsHeading || l == requestsHeading }); lineIndex(w.Heading) < 0 && w.Heading == wishesHeading && first >= 0 {
			lines = slices.Insert(lines, first, w.Heading, "", "")
		} else if lineIndex(w.Heading) < 0 {
			lines = append(lines, "", w.Heading, "")
		}
		at := min(lineIndex(w.Heading)+2, len(lines))
		for at < len(lines) && strings.TrimSpace(lines[at]) != "" && !isHeading(lines[at]) {
			at++
		}
		lines = slices.Insert(lines, at, w.Line)
		b.Written[w.Key] = w
	}
	return strings.Join(lines, plain.LineEnd(text)) + plain.LineEnd(text)
}

func isHeading(line string) bool { return strings.HasPrefix(line, "#") }

func headingAbove(lines []string, at int) string {
	for _, line := range slices.Backward(lines[:at]) {
		if isHeading(line) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// withoutLine deletes a line, and the heading above it if nothing else is under that.
func withoutLine(lines []string, at, heading int) []string {
	lines = slices.Delete(lines, at, at+1)
	next := slices.IndexFunc(lines[heading+1:], func(line string) bool { return strings.TrimSpace(line) != "" })
	switch {
	case next < 0 && heading > 0 && lines[heading-1] == "":
		return lines[:heading-1]
	case next < 0:
		return lines[:heading]
	case isHeading(lines[heading+1+next]):
		return slices.Delete(lines, heading, heading+1+next)
	}
	return lines
}

// adopt is for when the ledger is lost. It marks each fresh line that the profile lacks as dropped,
// since the person may have deleted it.
func (b *ledger) adopt(text string, fresh []profileLine) {
	b.Dropped = append(b.Dropped, slices.DeleteFunc(slices.Clone(fresh), func(w profileLine) bool { return strings.Contains(text, w.Text) })...)
}
