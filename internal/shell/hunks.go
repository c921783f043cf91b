package shell

import (
	"slices"
	"strings"
)

// Patched returns what apply_patch makes of a file's text, given a Text with
// Hunks set. It reports false if some hunk does not fit.
func (t *Text) Patched(before string) (after string, fits bool) {
	lines, next := splitLines(before), 0
	var done, added []string
	for _, e := range t.Edits {
		old := splitLines(e.Old)
		if len(old) == 0 { // with no context, it goes at the end
			added = append(added, splitLines(e.New)...)
			continue
		}
		from := next
		if e.AtEnd {
			from = max(next, len(lines)-len(old))
		}
		i := findLines(lines, old, from)
		if i < 0 {
			return "", false
		}
		done = append(done, lines[next:i]...)
		next = i + len(old)
		if e.Old == e.New {
			done = append(done, lines[i:next]...)
		} else {
			done = append(done, splitLines(e.New)...)
		}
	}
	return strings.Join(slices.Concat(done, lines[next:], added, []string{""}), "\n"), true
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}

// findLines prefers an exact match, then one but for trailing space, then one but
// for any outer space, then one but for typographic dashes, quotes and spaces.
func findLines(lines, want []string, from int) int {
	for _, same := range []func(a, b string) bool{
		func(a, b string) bool { return a == b },
		func(a, b string) bool { return strings.TrimRight(a, " \t") == strings.TrimRight(b, " \t") },
		func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) },
		func(a, b string) bool { return asASCII(a) == asASCII(b) },
	} {
		for i := from; i+len(want) <= len(lines); i++ {
			if slices.EqualFunc(lines[i:i+len(want)], want, same) {
				return i
			}
		}
	}
	return -1
}

// asASCII returns a line as it would be typed in ASCII.
func asASCII(line string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '\u2010' && r <= '\u2015', r == '\u2212':
			return '-'
		case r >= '\u2018' && r <= '\u201b':
			return '\''
		case r >= '\u201c' && r <= '\u201f':
			return '"'
		case r >= '\u2002' && r <= '\u200a', r == '\u00a0', r == '\u202f', r == '\u205f', r == '\u3000':
			return ' '
		}
		return r
	}, strings.TrimSpace(line))
}
