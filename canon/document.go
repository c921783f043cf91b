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
type group struct {
	id       string
	n        int
	headings []int
	sources  []int // provenance lines
	body     []int
	owned    []int // all of the above, and wrapped lines and fields
	removed  bool
	position int
	versions []Entry // more than one if a merge kept two edits
}

func parseDocument(kind Kind, lines []line) *document {
	markContext(lines)
	d := &document{kind: kind, lines: lines, format: formatVersion}
	d.gather()
	for _, g := range d.groups {
		d.highest = max(d.highest, g.n)
		if !g.removed {
			d.resolve(g)
		}
	}
	d.numberTheRest()
	slices.SortStableFunc(d.problems, func(a, b Problem) int { return a.Line - b.Line })
	return d
}

func (d *document) report(lineIndex int, format string, args ...any) {
	d.problems = append(d.problems, Problem{d.kind.shown(), d.lines[lineIndex].number, fmt.Sprintf(format, args...)})
}

// derivedID names an entry whose heading has no id.
func derivedID(l line) string { return digest(strconv.Itoa(l.n)+" "+l.text, idLength) }

// gather sorts the lines into groups.
func (d *document) gather() {
	byID, at := d.gatherHeadings()
	var current, previous *group // by position; of the line before
	var currentID string         // as written in the current heading
	for i, l := range d.lines {
		g := current
		if l.id != "" && l.id != currentID {
			g = byID[l.id]
		}
		switch l.kind {
		case lineHeading:
			current, currentID = at[i], cmp.Or(l.id, at[i].id)
			g = current
		case lineTombstone, lineBreak:
			current, currentID = nil, ""
			continue
		case lineIgnored:
			if rest, ok := strings.CutPrefix(l.text, formatPrefix); ok {
				version, _ := strconv.Atoi(strings.TrimSuffix(rest, markerClose))
				d.format = max(d.format, version)
			}
			continue
		case lineWrapped:
			g = previous
		}
		if previous = g; g == nil {
			if l.id != "" && l.kind != lineWrapped && l.kind != lineBlank {
				d.report(i, "this line has the id %s, but no heading does, so it is ignored", l.id)
			}
			continue
		}
		switch l.kind {
		case lineProvenance:
			g.sources = append(g.sources, i)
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
	numberOf := map[string]int{}
	for _, l := range d.lines {
		if n, ok := numberOf[l.id]; l.id != "" && (l.kind == lineHeading || l.kind == lineTombstone) &&
			(!ok || n == 0 || l.n > 0 && l.n < n) {
			numberOf[l.id] = l.n
		}
	}
	byID, at = map[string]*group{}, map[int]*group{}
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
		} else if l.kind == lineHeading && l.n > 0 && l.n != numberOf[id] {
			id = ""
		}
		if id == "" {
			id = derivedID(l)
		}
		g := byID[id]
		if g == nil {
			g = &group{id: id, position: len(d.groups) + 1}
			byID[id], d.groups = g, append(d.groups, g)
		}
		if g.n = cmp.Or(g.n, l.n); l.kind == lineTombstone {
			g.removed = true
		} else {
			g.headings, at[i] = append(g.headings, i), g
		}
	}
	return byID, at
}

// idBelow returns the id of the provenance line right below a heading.
func (d *document) idBelow(heading int) string {
	for _, l := range d.lines[heading+1:] {
		if l.kind == lineProvenance {
			return l.id
		} else if l.kind != lineBlank {
			break
		}
	}
	return ""
}

// A version is one of the wordings that a group has for a heading or a provenance line.
type version struct {
	index   int
	lineage string
	meaning string
	source  provenance
}

const lineageStep = 4

// next is the lineage of a line that replaces v.
func (v version) next() string { return v.lineage + digest(v.meaning, lineageStep) }

// current drops repeats, and the lines that an edit replaced but a merge brought back.
func current(versions []version) []version {
	if len(versions) < 2 {
		return versions
	}
	replaced, seen := map[string]bool{}, map[string]bool{}
	for _, v := range versions {
		for end := lineageStep; end <= len(v.lineage); end += lineageStep {
			replaced[v.lineage[:end]] = true
		}
	}
	return slices.DeleteFunc(versions, func(v version) bool {
		if replaced[v.next()] || seen[v.meaning] {
			return true
		}
		seen[v.meaning] = true
		return false
	})
}

func (d *document) headingVersions(g *group) []version {
	var versions []version
	for _, i := range g.headings {
		l := d.lines[i]
		versions = append(versions, version{index: i, lineage: l.lineage, meaning: literal(l)})
	}
	return current(versions)
}

// literal returns a line's text. Only stet's own lines, which have an id, hold escapes.
func literal(l line) string {
	if l.id != "" {
		return plain.Text(unescape(l.text))
	}
	return plain.Text(l.text)
}

func (d *document) sourceVersions(g *group) []version {
	var versions []version
	var additions []provenance
	for _, i := range g.sources {
		l := d.lines[i]
		p := parseProvenance(l.text)
		if p.guessed {
			d.report(i, "a formatter rewrote the globs of %s %s; they are read as %s, so check them and put each in backticks",
				d.kind, g.ref(), strings.Join(p.globs, ", "))
		}
		if p.emptyGlobs {
			d.report(i, "%s %s has \"Globs:\" with none after it, so it applies to every file", d.kind, g.ref())
		}
		if l.id == "" && !namesSource(l.text) { // a hand-typed "Globs: …" line
			additions = append(additions, p)
			continue
		}
		versions = append(versions, version{index: i, lineage: l.lineage, meaning: p.meaning(), source: p})
	}
	if versions = current(versions); len(versions) == 0 {
		versions = []version{{index: -1}}
	}
	for i := range versions {
		for _, p := range additions {
			s := &versions[i].source
			s.tags, s.globs = appendNew(s.tags, p.tags...), appendNew(s.globs, p.globs...)
		}
	}
	return versions
}

func (g *group) ref() string {
	if g.n == 0 {
		return g.id
	}
	return strconv.Itoa(g.n)
}

// resolve works out what a group says.
func (d *document) resolve(g *group) {
	headings, sources, body := d.headingVersions(g), d.sourceVersions(g), d.bodyOf(g)
	for i := range max(len(headings), len(sources)) {
		h, s := headings[min(i, len(headings)-1)], sources[min(i, len(sources)-1)].source
		if h.meaning == "" {
			d.report(h.index, "%s %s has no text, so it is ignored", d.kind, g.ref())
			continue
		}
		g.versions = append(g.versions, Entry{
			ID: g.id, N: g.n, Text: h.meaning, Body: body, From: s.from, Date: s.date, Tags: s.tags, Globs: s.globs,
			Line: d.lines[h.index].number, hits: s.hits, unnumbered: g.n == 0,
		})
	}
	if len(g.versions) > 1 {
		d.report(g.headings[0], "%s %s has %d versions and all apply; delete the lines that are wrong", d.kind, g.ref(), len(g.versions))
	}
}

func (d *document) bodyOf(g *group) string {
	var body []string
	var seen map[string]bool // a merge that repeats the heading repeats the body
	if len(g.headings) > 1 {
		seen = map[string]bool{}
	}
	quoted := slices.ContainsFunc(g.body, func(i int) bool { return d.lines[i].id != "" })
	for _, i := range g.body {
		l := d.lines[i]
		if rest, ok := strings.CutPrefix(l.text, ">"); ok && quoted {
			l.text, l.id = strings.TrimPrefix(rest, " "), g.id
		}
		text := literal(l)
		if l.kind == lineBlank {
			text = ""
		}
		if seen != nil && text != "" {
			if seen[text] {
				continue
			}
			seen[text] = true
		}
		body = append(body, text)
	}
	return joinBody(body)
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
		return nil, errorf(ErrNotFound, "no %s %s in %s", d.kind, plain.Clip(plain.Line(ref), 60), d.kind.shown())
	case 1:
		return found[0], nil
	}
	return nil, errorf(ErrAmbiguous, "%d %ss have the number %d; use an id: %s", len(found), d.kind, n, strings.Join(described, ", "))
}
