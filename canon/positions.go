package canon

import (
	"slices"
	"strings"
)

// positions are all that a writer must know of a file to add an entry to it.
type positions struct {
	highest int    // number ever used
	lines   int    // how many there are
	marks   []mark // in the file's order; none for rules, which go last
}

// A mark is a line before which an entry can go.
type mark struct {
	index int
	glob  string // the first of the entry that starts here
}

func (d *document) positions() positions {
	globs := make([]string, len(d.lines))
	for _, g := range d.groups {
		if len(g.versions) > 0 {
			globs[g.headings[0]] = firstGlob(g.versions[0])
		}
	}
	p := positions{highest: d.highest, lines: len(d.lines)}
	for i, l := range d.lines {
		if d.kind == Note && (l.kind == lineHeading || l.kind == lineTombstone || l.kind == lineBreak) {
			p.marks = append(p.marks, mark{i, globs[i]})
		}
	}
	return p
}

func firstGlob(e Entry) string {
	if len(e.Globs) == 0 {
		return ""
	}
	return e.Globs[0]
}

// placeFor returns the line before which a new entry goes. Notes are kept in
// order of scope, so that two branches seldom add to the same place: a hosted
// merge ignores the union driver and would conflict there.
func (p positions) placeFor(e Entry) int {
	if len(e.Globs) == 0 {
		return p.lines
	}
	next := slices.IndexFunc(p.marks, func(m mark) bool { return m.glob > e.Globs[0] })
	for i, m := range p.marks {
		if m.glob == e.Globs[0] {
			next = i + 1
		}
	}
	if next < 0 || next == len(p.marks) {
		return p.lines
	}
	return p.marks[next].index
}

// An addition is an entry that was added since the index was made from a parse.
type addition struct {
	mark      // of its heading
	n     int // its number
	place int // the lines from this index on moved down
	by    int
}

func (p *positions) add(kind Kind, a addition) {
	if p.highest, p.lines = a.n, p.lines+a.by; kind == Rule {
		return
	}
	at := len(p.marks)
	for ; at > 0 && p.marks[at-1].index >= a.place; at-- {
		p.marks[at-1].index += a.by
	}
	p.marks = slices.Insert(p.marks, at, a.mark)
}

// isRegular reports whether an entry that is put before a mark, or at the end,
// is sure to read as it does alone, and to move the others without changing them.
func (d *document) isRegular() bool {
	for i, l := range d.lines {
		switch {
		case l.number != i+1, // two of them share a line of the file
			strings.HasPrefix(l.raw, "<<<<<<<"),
			!l.quoted && opensFence(l) != "",                        // and nothing closes it
			l.kind == lineTombstone && i > 0 && d.lines[i-1].quoted: // it may be inside a comment
			return false
		}
	}
	return len(d.problems) == 0 && !slices.ContainsFunc(d.groups, func(g *group) bool { return g.n == 0 })
}
