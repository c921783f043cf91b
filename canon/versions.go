package canon

import (
	"slices"
	"strconv"
	"strings"

	"stet/internal/markdown"
	"stet/internal/plain"
)

// A union merge can bring back a line that the other branch replaced. So an edit
// appends a digest of the old wording to the id on the line that it changes, as in
// "id:k3f9qb.x7mp". These digests are the line's lineage. A line that appears in
// another's lineage is ignored. Two edits of one line are in neither's, so both apply.
// The lines of a body have no lineage.

// A version is one of the wordings that a group has for a heading, a provenance line or a field.
type version struct {
	index   int
	lineage string
	meaning string
	source  provenance
}

const lineageStep = 4

// next is the lineage of a line that replaces v.
func (v version) next() string { return v.lineage + digest(v.meaning, lineageStep) }

// withRenumbering adds a record such as "5to7" to a heading's lineage, if n is not the entry's
// first number. A branch that still says 5 is then known to mean the same entry.
func (g *group) withRenumbering(lineage string, n int) string {
	if g.firstN == 0 || g.firstN == n {
		return lineage
	}
	return strings.TrimPrefix(lineage+"."+strconv.Itoa(g.firstN)+renumberWord+strconv.Itoa(n), ".")
}

// currentVersions drops repeats, and the lines that an edit replaced but a merge brought back.
func currentVersions(versions []version) []version {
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
	return currentVersions(versions)
}

// literal returns a line's text. Only stet's own lines, which have an id, hold escapes.
func literal(l line) string {
	if l.id != "" {
		return readMarkdown(l.text)
	}
	return plain.Text(l.text)
}

// readMarkdown returns the text that stet wrote as s.
func readMarkdown(s string) string { return plain.Text(markdown.Unescape(s)) }

func (d *document) provenanceVersions(g *group) []version {
	var versions []version
	var additions []provenance
	for _, i := range g.provenances {
		l := d.lines[i]
		p := parseProvenance(l.text)
		switch {
		case p.unread != "":
			d.reportOf(g, UnreadScope, i, "has %q among its globs, which are read as %s; put each in backticks, with no other words, and write `!path` to leave one out",
				plain.Clip(p.unread, 60), plain.Clip(strings.Join(p.globs, ", "), 200))
		case p.guessed:
			d.report(RewrittenGlobs, i, "a formatter rewrote the globs of %s %s; they are read as %s, so check them and put each in backticks",
				d.kind, g.ref(), strings.Join(p.globs, ", "))
			d.problems[len(d.problems)-1].ID = g.id
		case p.emptyGlobs:
			d.reportOf(g, UnreadScope, i, `has "Globs:" with none after it, so it applies to every file`)
		}
		if l.id == "" && !opensProvenance(l.text) { // a hand-typed "Globs: …" line
			additions = append(additions, p)
			continue
		}
		versions = append(versions, version{index: i, lineage: l.lineage, meaning: p.meaning(), source: p})
	}
	versions = currentVersions(versions)
	if len(versions) > 1 && slices.ContainsFunc(g.provenances, func(i int) bool { return d.lines[i].id != "" }) {
		// A merge can strand the line of an entry that has no id below one that has.
		versions = slices.DeleteFunc(versions, func(v version) bool {
			own := d.lines[v.index].id != "" || slices.ContainsFunc(g.provenances, func(i int) bool {
				return d.lines[i].id != "" && parseProvenance(d.lines[i].text).meaning() == v.meaning
			})
			if !own {
				d.report(StrayLine, v.index, "this line is ignored, because %s %s has a provenance line with its id; delete one of them", d.kind, g.ref())
			}
			return !own
		})
	}
	if len(versions) == 0 {
		versions = []version{{index: -1}}
	}
	for i := range versions {
		for _, p := range additions {
			s := &versions[i].source
			s.tags = appendNew(s.tags, p.tags...)
			s.globs = appendNew(s.globs, p.globs...)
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
	headings, sources := d.headingVersions(g), d.provenanceVersions(g)
	body, _ := d.bodyOf(g)
	fields, count := d.fieldVersions(g), max(len(headings), len(sources))
	for which, versions := range fields {
		if len(versions) > count && !isList(which) {
			count = len(versions)
		}
	}
	for i := range count {
		h, s := headings[min(i, len(headings)-1)], sources[min(i, len(sources)-1)].source
		if h.meaning == "" {
			d.reportOf(g, UnreadEntry, h.index, "has no text, so it is ignored")
			continue
		}
		e := Entry{
			ID: g.id, N: g.n, Text: h.meaning, Body: body, From: s.from, Date: s.date, Tags: s.tags, Globs: s.globs,
			Line: d.lines[h.index].number, hits: s.hits, unnumbered: g.n == 0,
		}
		for which, versions := range fields {
			if len(versions) > 1 && !isList(which) {
				versions = versions[min(i, len(versions)-1):][:1]
			}
			if len(versions) > 0 {
				_ = e.setField(which, valuesOf(versions)...) // each was checked as it was read
			}
		}
		g.versions = append(g.versions, e)
	}
	if len(g.versions) == 0 {
		return
	}
	d.reportNearKeys(g)
	d.reportNearEntries(g)
	if d.kind == Note && (g.versions[0].Enforced() || len(g.versions[0].ForbidCommand) > 0) {
		d.reportOf(g, UnreadField, g.headings[0], "has a check, and only a rule's is enforced; make it a rule")
	}
	if d.kind == Rule && g.versions[0].Error != "" {
		d.reportOf(g, UnreadField, g.headings[0], "has an Error, which only a note can have; reword that line, or make it a note")
	}
	if len(g.versions) > 1 {
		d.reportOf(g, TwoVersions, g.headings[0], "has %d versions and all apply; delete the lines that are wrong", len(g.versions))
	}
}
