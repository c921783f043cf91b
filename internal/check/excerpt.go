package check

import (
	"slices"
	"strings"

	"stet/internal/plain"
)

// Excerpt returns text if it is short, and otherwise the few lines that bear on
// the check: those that a pattern matches, or else the first that other lacks.
func (c *Check) Excerpt(text, other string) string {
	const maxLines, maxBytes, margin = 4, 400, 60
	text = strings.Trim(NewText(text).s, "\n")
	if len(text) <= maxBytes && strings.Count(text, "\n") < maxLines {
		return text
	}
	var lines []string
	if c.require != nil {
		if at := c.require.FindStringIndex(text); at != nil {
			lines = append(lines, around(text, at, margin))
		}
	}
	if found := slices.DeleteFunc(c.Find(NewText(text).Named(c.example)), func(v Violation) bool { return v.Missing }); len(found) > 0 {
		line := plain.Clip(found[0].Text, 200)
		if found[0].code == "" {
			line = around(found[0].Text, c.forbid.FindStringIndex(found[0].Text), margin)
		}
		lines = append(lines, line)
	}
	if len(lines) > 0 {
		return strings.Join(lines, "\n")
	}
	shared := map[string]bool{"": true}
	for line := range strings.Lines(other) {
		shared[strings.TrimSpace(line)] = true
	}
	for line := range strings.SplitSeq(text, "\n") {
		if !shared[strings.TrimSpace(line)] && len(lines) < maxLines {
			lines = append(lines, plain.Clip(line, 200))
		}
	}
	if len(lines) == 0 {
		first, _, _ := strings.Cut(text, "\n")
		return plain.Clip(first, 200)
	}
	return strings.Join(lines, "\n")
}

// around widens a match to its lines, but by no more than margin bytes each way.
func around(text string, at []int, margin int) string {
	before, after := text[max(0, at[0]-margin):at[0]], text[at[1]:min(len(text), at[1]+margin)]
	after, _, _ = strings.Cut(after, "\n")
	return strings.ToValidUTF8(before[strings.LastIndexByte(before, '\n')+1:]+text[at[0]:at[1]]+after, "")
}
