package canon

import (
	"slices"
	"strings"
)

// positions are all that a writer must know of a file to add an entry to it.
type positions struct {
	highest int           // number ever used
	lines   int           // how many there are
	points  []insertPoint // in the file's order; none for rules, which go last
}

// An insertPoint is a line before which an entry can go.
type insertPoint struct {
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
			p.points = append(p.points, insertPoint{i, globs[i]})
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
	next := slices.IndexFunc(p.points, func(m insertPoint) bool { return m.glob > e.Globs[0] })
	for i, m := range p.points {
		if m.glob == e.Globs[0] {
			next = i + 1
		}
	}
	if next < 0 || next == len(p.points) {
		return p.lines
	}
	return p.points[next].index
}

// An addition is an entry that was added since the index was made from a parse.
type addition struct {
	insertPoint     // its heading
	n           int // its number
	place       int // the lines from this index on moved down
	by          int // this many lines
}

func (p *positions) add(kind Kind, a addition) {
	p.highest, p.lines = a.n, p.lines+a.by
	if kind == Rule {
		return
	}
	at := len(p.points)
	for ; at > 0 && p.points[at-1].index >= a.place; at-- {
		p.points[at-1].index += a.by
	}
	p.points = slices.Insert(p.points, at, a.insertPoint)
}

// allowsSplice reports whether an entry can be inserted without parsing the file again:
// it is sure to read as it does alone, and to leave the meaning of the others unchanged.
func (d *document) allowsSplice() bool {
	for i, l := range d.lines {
		switch {
		case l.number != i+1, // two of them share a line of the file
			strings.HasPrefix(l.raw, "<<<<<<<"),
			!l.verbatim && opensFence(l) != "",                        // and nothing closes it
			l.kind == lineTombstone && i > 0 && d.lines[i-1].verbatim: // it may be inside a comment
			return false
		}
	}
	return len(d.problems) == 0 && !slices.ContainsFunc(d.groups, func(g *group) bool { return g.n == 0 })
}
