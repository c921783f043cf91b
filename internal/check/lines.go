package check

import (
	"strings"
)

// required matches a file that lacks a pattern.
type required struct {
	*pattern
	excuse func(line string) string
}

func (m required) added(before, after *Text) ([]Violation, error) {
	found := m.find(after)
	if len(found) > 0 && before != nil {
		// Taking an exception away breaks the rule; a file that never kept it is an old violation.
		if old := m.find(before); len(old) > 0 && old[0].Excused == found[0].Excused {
			return nil, nil
		}
	}
	return found, nil
}

func (m required) find(text *Text) []Violation {
	if text.binary || m.foundIn(text) {
		return nil
	}
	v := Violation{Line: 1, Missing: true}
	for line := range strings.Lines(text.s) {
		v.Excused = m.excuse(strings.TrimSuffix(line, "\n"))
		if v.Excused != "" {
			break
		}
	}
	return []Violation{v}
}

// forbidden matches each line that holds a pattern.
type forbidden struct {
	*pattern
	unless *pattern
	excuse func(line string) string
}

func (m forbidden) added(before, after *Text) ([]Violation, error) {
	if before == nil {
		return after.inFile(m.find(after, 1)), nil
	}
	was, is, first := after.changedFrom(before)
	found := after.inFile(m.find(is, first))
	if len(found) == 0 {
		return nil, nil
	}
	return Without(found, m.find(was, first), Violation.Key), nil
}

// find numbers the text's lines from first.
func (m forbidden) find(text *Text, first int) []Violation {
	return m.findWhere(text, first, func(_ int, line string) bool { return m.MatchString(line) })
}

// findWhere is find for the lines that breaks accepts. It is given each line that could match, with its offset.
func (m forbidden) findWhere(text *Text, first int, breaks func(start int, line string) bool) (found []Violation) {
	counted := 0
	for start, line := range m.candidates(text) {
		if breaks(start, line) && !m.unless.matches(line) {
			first += strings.Count(text.s[counted:start], "\n")
			counted = start
			found = append(found, Violation{Line: first, Text: line, Excused: m.excuse(line)})
		}
	}
	return found
}
