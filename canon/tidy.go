package canon

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Untidy returns the problems that [Tx.Tidy] would fix.
func (s *Store) Untidy(kind Kind) ([]Problem, error) {
	d, err := s.load(kind)
	if err != nil {
		return nil, err
	}
	return planTidy(d).problems, nil
}

// Tidy clears away what merges leave in a file: conflict markers, lines that are
// repeated, replaced, misplaced or of a removed entry, and shared numbers. It
// returns a line for each thing done. Every entry keeps its id and says what it
// said, so one with two versions still has both.
func (tx *Tx) Tidy(kind Kind) (done []string, err error) {
	_, err = tx.rewrite(kind, func(d *document, c *change) (string, error) {
		t := planTidy(d)
		if len(t.done) == 0 {
			return "", errNoChange
		}
		after := parseDocument(kind, splitLines(t.apply(d.lines, "\n")))
		if !slices.Equal(meanings(d), meanings(after)) {
			return "", errorf(ErrUnreadable, "tidying %s could change what it says, so it was left as it is; start by hand at line %d", kind.displayName(), t.problems[0].Line)
		}
		*c, done = t.change, t.done
		return "", nil
	})
	if err != nil && !errors.Is(err, errNoChange) {
		return nil, err
	}
	return done, nil
}

// meanings lists what a document says, apart from numbers, order and blank lines.
func meanings(d *document) (all []string) {
	for _, e := range d.entries() {
		all = append(all, e.meaning())
	}
	slices.Sort(all)
	return all
}

// A tidyPlan is the plan for one file.
type tidyPlan struct {
	change
	d        *document
	problems []Problem
	done     []string
	under    []int // for each line, the heading or tombstone above it
}

func planTidy(d *document) *tidyPlan {
	t := &tidyPlan{d: d, under: make([]int, len(d.lines))}
	above := -1
	for i, l := range d.lines {
		if l.kind == lineHeading || l.kind == lineTombstone {
			above = i
		}
		t.under[i] = above
	}
	t.dropConflicts()
	t.dropRepeatedTombstones()
	fresh := t.renumber()
	for _, g := range d.groups {
		if g.removed {
			t.dropRemovedLines(g)
		} else if len(g.versions) > 0 {
			t.reassemble(g, fresh[g])
		}
	}
	slices.SortStableFunc(t.problems, func(a, b Problem) int { return a.Line - b.Line })
	return t
}

// record adds a problem, and the line that says how the plan fixes it.
func (t *tidyPlan) record(kind ProblemKind, lineIndex int, problem, done string) {
	t.problems = append(t.problems, Problem{File: t.d.kind.displayName(), Line: t.d.lines[lineIndex].number, Message: problem, Kind: kind})
	t.done = append(t.done, done)
}

func (t *tidyPlan) name(g *group) string { return string(t.d.kind) + " " + g.ref() }

func (t *tidyPlan) dropConflicts() {
	var found []int
	for i, l := range t.d.lines {
		if l.conflict && l.kind == lineIgnored {
			found = append(found, i)
		}
	}
	if len(found) > 0 {
		t.delete(found...)
		t.record(ConflictMarkers, found[0], "a merge left conflict markers; both sides apply", "removed the conflict markers from "+t.d.kind.displayName()+", keeping both sides")
	}
}

// dropRepeatedTombstones deletes each repeat of a tombstone, unless a person's text
// is below it. Without the tombstone, that text would join the entry above.
func (t *tidyPlan) dropRepeatedTombstones() {
	needed := map[int]bool{}
	for i, l := range t.d.lines {
		if l.id == "" && l.kind != lineBlank && l.kind != lineIgnored && l.kind != lineHeading && l.text != ">" {
			needed[t.under[i]] = true
		}
	}
	seen := map[string]bool{}
	for i, l := range t.d.lines {
		if l.kind != lineTombstone {
			continue
		}
		text := tombstone(l.n, l.id)
		if seen[text] && !needed[i] {
			name := fmt.Sprint(t.d.kind, " ", l.n)
			t.delete(i)
			t.record(MergeLeftovers, i, "the removal of "+name+" is recorded twice", "removed a repeated record of the removal of "+name)
		}
		seen[text] = true
	}
}

// renumber picks a new number for each entry that shares one with an older entry.
// It goes by date and id, so that every clone picks alike.
func (t *tidyPlan) renumber() map[*group]int {
	live := slices.DeleteFunc(slices.Clone(t.d.groups), func(g *group) bool { return len(g.versions) == 0 || g.n == 0 })
	slices.SortFunc(live, func(a, b *group) int {
		return cmp.Or(a.n-b.n, strings.Compare(a.versions[0].Date, b.versions[0].Date), strings.Compare(a.id, b.id))
	})
	fresh := map[*group]int{}
	for i, g := range live {
		if i > 0 && live[i-1].n == g.n {
			fresh[g] = t.d.highest + 1 + len(fresh)
			t.record(SharedNumber, g.headings[0], fmt.Sprintf("%s (%s) shares its number with another", t.name(g), g.id),
				fmt.Sprintf("%s (%s) is now %s %d", t.name(g), g.id, t.d.kind, fresh[g]))
		}
	}
	return fresh
}

// dropRemovedLines deletes the lines of a removed entry that a merge brought back.
func (t *tidyPlan) dropRemovedLines(g *group) {
	gone := slices.DeleteFunc(slices.Clone(g.owned), func(i int) bool { return t.d.lines[i].id == "" && t.d.lines[i].kind != lineWrapped })
	if len(g.headings) > 0 {
		gone = t.d.removable(g)
	}
	if len(gone) == 0 {
		return
	}
	t.deleteWithGaps(gone)
	for _, i := range g.owned {
		if !t.deleted[i] { // a person's text, which must not join the entry above
			t.replace(t.under[i], tombstone(g.n, g.id))
		}
	}
	t.record(MergeLeftovers, gone[0], t.name(g)+" was removed, but a merge brought back lines of it", "deleted what a merge brought back of "+t.name(g))
}

// deleteWithGaps also deletes the empty quoted lines, which have no id, below the given ones.
func (t *tidyPlan) deleteWithGaps(indexes []int) {
	t.delete(indexes...)
	for _, i := range indexes {
		if i+1 < len(t.d.lines) && t.d.lines[i+1].text == ">" && t.d.lines[i+1].id == "" {
			t.delete(i + 1)
		}
	}
}

// reassemble puts the lines that an entry needs, and no others, below its first
// heading. It gives the entry the number n, unless that is 0.
func (t *tidyPlan) reassemble(g *group, n int) {
	d := t.d
	redundant := d.redundantLines(g)
	misplaced := slices.IndexFunc(g.owned, func(i int) bool { return !slices.Contains(g.headings, t.under[i]) })
	switch {
	case len(redundant) > 0:
		t.record(MergeLeftovers, slices.Min(redundant), t.name(g)+" has lines that are repeated or were replaced", "deleted the repeated and replaced lines of "+t.name(g))
	case misplaced >= 0:
		t.record(MergeLeftovers, g.owned[misplaced], "this line of "+t.name(g)+" stands below another entry", "moved the lines of "+t.name(g)+" back below its heading")
	case n == 0:
		return
	}

	var lines []string
	for _, h := range d.headingVersions(g) {
		lines = append(lines, d.headingAs(g, h, cmp.Or(n, g.n)), "")
	}
	for _, i := range slices.Concat(g.provenances, g.fields) {
		if !slices.Contains(redundant, i) {
			lines = append(append(lines, d.rawLines(i)...), "")
		}
	}
	previous := -1
	for _, i := range g.body {
		if d.lines[i].kind == lineBlank || slices.Contains(redundant, i) || previous < 0 && d.lines[i].text == ">" {
			continue
		}
		if previous >= 0 && d.lines[i-1].kind == lineBlank {
			lines = append(lines, "")
		}
		lines = append(lines, d.rawLines(i)...)
		previous = i
	}
	for last := len(lines) - 1; lines[last] == ">" || lines[last] == ""; last-- {
		lines = lines[:last]
	}
	t.deleteWithGaps(g.owned)
	t.insert(g.headings[0], lines)
}

// redundantLines returns the lines of an entry that add nothing to it.
func (d *document) redundantLines(g *group) []int {
	_, redundant := d.bodyOf(g)
	unused := func(indexes []int, used []version) {
		for _, i := range indexes {
			if !slices.ContainsFunc(used, func(v version) bool { return v.index == i }) {
				redundant = append(redundant, i)
			}
		}
	}
	if len(g.headings) > 1 {
		unused(g.headings, d.headingVersions(g))
	}
	if len(g.provenances) > 1 {
		var indexes []int
		var versions []version
		for _, i := range g.provenances {
			if l := d.lines[i]; l.id != "" || opensProvenance(l.text) {
				indexes = append(indexes, i)
				versions = append(versions, version{index: i, lineage: l.lineage, meaning: parseProvenance(l.text).meaning()})
			}
		}
		unused(indexes, currentVersions(versions))
	}
	if len(g.fields) > 1 {
		used := d.fieldVersions(g)
		unused(slices.DeleteFunc(slices.Clone(g.fields), func(i int) bool { return !isKnownField(d.lines[i].text) }), slices.Concat(used[:]...))
	}
	return redundant
}

// headingAs returns one of an entry's headings with the number n.
func (d *document) headingAs(g *group, h version, n int) string {
	if l := d.lines[h.index]; l.n == n && (l.id == g.id || len(g.headings) == 1 && l.id == "") {
		return d.rawLines(h.index)[0]
	}
	n = cmp.Or(n, g.versions[0].N)
	return headingLine(Entry{ID: g.id, N: n, Text: h.meaning}, g.withRenumbering(h.lineage, n))
}

// rawLines returns line i as it stands in the file, with the lines that continue it.
func (d *document) rawLines(i int) (raw []string) {
	for _, l := range d.lines[i : i+1+d.lines[i].continuations] {
		raw = append(raw, strings.TrimRight(l.raw, "\r\n"))
	}
	return raw
}
