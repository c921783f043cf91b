package canon

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stet/internal/plain"
)

// A document is a canon file: its lines, and the entries that they add up to.
// Lines are gathered by id, because a union merge may reorder or repeat them.
// Only a line with no id belongs to the heading above it.
type document struct {
	kind     Kind
	lines    []line
	groups   []*group
	problems []Problem
	format   int
	highest  int // number ever used, removed entries included
}

// A group is every line of one entry, as indexes into the document's lines.
// After a merge it may have several headings or provenance lines.
type group struct {
	id          string
	n           int
	firstN      int // the number that it had before it was ever renumbered
	headings    []int
	provenances []int
	fields      []int
	body        []int
	owned       []int // all of the above, and wrapped lines
	removed     bool
	position    int     // among the groups, from 1
	versions    []Entry // more than one if a merge kept two edits
}

func parseDocument(kind Kind, lines []line) *document {
	return gatherDocument(kind, lines).resolveIf(func(*group) bool { return true })
}

func gatherDocument(kind Kind, lines []line) *document {
	markContext(lines)
	d := &document{kind: kind, lines: lines, format: formatVersion}
	d.gather()
	return d
}

// resolveIf turns the wanted groups of a gathered document into entries, and skips the rest.
func (d *document) resolveIf(wanted func(*group) bool) *document {
	for _, g := range d.groups {
		d.highest = max(d.highest, g.n)
		if !g.removed && wanted(g) {
			d.resolve(g)
		}
	}
	d.numberTheRest()
	slices.SortStableFunc(d.problems, func(a, b Problem) int { return a.Line - b.Line })
	return d
}

// derivedID names an entry whose heading has no id. It is longer than a random
// id, because it cannot be drawn again if it collides.
func derivedID(l line) string { return digest(strconv.Itoa(l.n)+" "+l.text, derivedIDLength) }

// gather sorts the lines into groups.
func (d *document) gather() {
	byID, at := d.gatherHeadings()
	var current *group         // of the heading above
	var previous *group        // of the line before
	var currentID string       // as written in the current heading
	belowTombstone := false    // below a tombstone, where a merge may leave a removed entry's lines
	begun := false             // past the introduction
	belowCommentedOut := false // right below a heading that is in a comment
	for i, l := range d.lines {
		why := nearHeading(l)
		if why != "" {
			d.report(UnreadEntry, i, "%s", why)
		}
		d.reportStillOn(i)
		g := current
		if l.id != "" && l.id != currentID {
			g = byID[l.id]
		}
		if belowCommentedOut && l.id == "" && (l.kind == lineProvenance || l.kind == lineField) {
			current, currentID, belowTombstone, g = nil, "", false, nil
		}
		belowCommentedOut = belowCommentedOut && (l.kind == lineBlank || l.kind == lineIgnored)
		begun = begun || l.kind == lineHeading || l.kind == lineTombstone
		switch l.kind {
		case lineHeading:
			current = at[i]
			currentID = cmp.Or(l.id, at[i].id)
			g = current
		case lineTombstone, lineBreak:
			current, currentID, belowTombstone = nil, "", l.kind == lineTombstone
			continue
		case lineIgnored:
			if rest, ok := strings.CutPrefix(l.text, formatPrefix); ok {
				version, _ := strconv.Atoi(strings.TrimSuffix(rest, markerClose))
				d.format = max(d.format, version)
				begun = true
			}
			if l.commentedOut { // its number stays taken, and its scope must not pass to the entry above
				d.highest = max(d.highest, l.n)
				belowCommentedOut = true
			}
			continue
		case lineWrapped:
			g = previous
		}
		previous = g
		if g == nil {
			switch {
			case why != "", l.kind == lineWrapped, l.kind == lineBlank:
			case l.id != "":
				d.report(StrayLine, i, "this line has the id %s, but no heading does, so it is ignored", l.id)
			case l.kind == lineProvenance && !belowTombstone && len(parseProvenance(l.text).globs) > 0:
				d.report(UnreadScope, i, `these globs are under no "## " heading, so they are ignored`)
			case l.kind == lineField && !belowTombstone:
				d.report(UnreadField, i, `this line is under no "## " heading, so it is ignored`)
			case begun:
				d.reportLoose(i)
			}
			continue
		}
		switch l.kind {
		case lineProvenance:
			g.provenances = append(g.provenances, i)
		case lineField:
			g.fields = append(g.fields, i)
		case lineText, lineBlank:
			g.body = append(g.body, i)
		}
		if l.kind != lineBlank {
			g.owned = append(g.owned, i)
		}
	}
}

// gatherHeadings makes a group for each id. It returns them by id and by heading.
func (d *document) gatherHeadings() (byID map[string]*group, at map[int]*group) {
	// When a person copies an entry and renumbers the copy, the id stays with
	// the lowest number.
	expected := len(d.lines) / 4
	numberOf := make(map[string]int, expected)
	for _, l := range d.lines {
		if n, ok := numberOf[l.id]; l.id != "" && (l.kind == lineHeading || l.kind == lineTombstone) &&
			(!ok || n == 0 || l.n > 0 && l.firstN < n) {
			numberOf[l.id] = l.firstN
		}
	}
	byID = make(map[string]*group, expected)
	at = make(map[int]*group, expected)
	for i, l := range d.lines {
		if l.kind != lineHeading && l.kind != lineTombstone {
			continue
		}
		id := l.id
		if id == "" {
			// A heading that was retyped takes the id that the lines below it still have.
			below := d.idBelow(i)
			if _, taken := numberOf[below]; !taken {
				id = below
			}
		} else if l.kind == lineHeading && l.n > 0 && l.firstN != numberOf[id] {
			id, l.firstN = "", l.n
		}
		if id == "" {
			id = derivedID(l)
		}
		g := byID[id]
		if g == nil {
			g = &group{id: id, position: len(d.groups) + 1}
			byID[id] = g
			d.groups = append(d.groups, g)
		}
		if l.firstN != l.n {
			g.n = max(g.n, l.n)
		}
		g.n = cmp.Or(g.n, l.n)
		g.firstN = cmp.Or(g.firstN, l.firstN)
		if l.kind == lineTombstone {
			g.removed = true
		} else {
			g.headings = append(g.headings, i)
			at[i] = g
		}
	}
	return byID, at
}

// idBelow returns the first id on the lines below a heading. A provenance line
// further down is not this entry's, but that of one whose heading was deleted.
func (d *document) idBelow(heading int) string {
	first := true
	for _, l := range d.lines[heading+1:] {
		switch {
		case l.kind == lineHeading, l.kind == lineTombstone, l.kind == lineBreak, l.kind == lineProvenance && !first:
			return ""
		case l.id != "":
			return l.id
		}
		first = first && l.kind == lineBlank
	}
	return ""
}

// numberTheRest gives each hand-typed entry its position in the file, or the
// first free number after that.
func (d *document) numberTheRest() {
	var used map[int]bool
	n := 0
	for _, g := range d.groups {
		if g.n != 0 || g.removed {
			continue
		}
		if used == nil {
			used = map[int]bool{}
			for _, other := range d.groups {
				used[other.n] = true
			}
		}
		for n = max(n+1, g.position); used[n]; {
			n++
		}
		for i := range g.versions {
			g.versions[i].N = n
		}
		d.highest = max(d.highest, n)
	}
}

// entries returns what the document says, in the order of the file.
func (d *document) entries() []Entry {
	entries := make([]Entry, 0, len(d.groups))
	for _, g := range d.groups {
		entries = append(entries, g.versions...)
	}
	return entries
}

// find returns the group that a number or an id names.
func (d *document) find(ref string) (*group, error) {
	n, err := strconv.Atoi(strings.TrimPrefix(ref, "#"))
	var found []*group
	var described []string
	for _, g := range d.groups {
		if len(g.versions) > 0 && (g.id == ref || err == nil && g.versions[0].N == n) {
			found = append(found, g)
			described = append(described, fmt.Sprintf("%s (%s)", g.id, plain.Clip(g.versions[0].Text, 50)))
		}
	}
	switch len(found) {
	case 0:
		return nil, errorf(ErrNotFound, "no %s %s in %s", d.kind, plain.Clip(plain.Line(ref), 60), d.kind.displayName())
	case 1:
		return found[0], nil
	}
	return nil, errorf(ErrAmbiguous, "%d %ss have the number %d; use an id: %s", len(found), d.kind, n, strings.Join(described, ", "))
}
