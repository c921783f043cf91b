package canon

import (
	"slices"
	"strings"
)

// This file finds hand-typed lines that were probably meant to start an entry,
// or to switch one off, and do not. They are reported, not guessed at.

const notAnEntry = `this is not read as an entry; start the line with "## "`

// nearHeading says why a line that looks like an entry's heading is not one, or returns "".
func nearHeading(l line) string {
	if strings.Contains(l.text, "\r## ") {
		return "some lines here end in CR alone, which hides a heading; save the file with LF or CRLF"
	}
	text := strings.TrimSpace(l.text)
	if before, _, found := strings.Cut(text, "## "); found && l.kind == lineText && !l.verbatim && isStrayPrefix(before) {
		return notAnEntry
	}
	rest := strings.TrimLeft(text, "#")
	if l.verbatim || l.kind != lineText && l.kind != lineBreak || rest == text || rest == "" {
		return ""
	}
	n, words := cutNumber(strings.TrimSpace(rest))
	isTicket := text == "#"+rest && rest[0] > ' ' // such as #123
	if n > 0 && !isTicket && strings.Contains(strings.TrimSuffix(rest, words), "—") || text == "##"+rest && (rest[0] > ' ' || l.id != "" || n > 0) {
		return notAnEntry
	}
	return ""
}

// isStrayPrefix reports whether s is a bullet, or invisible characters that came with pasting.
func isStrayPrefix(s string) bool {
	return strings.HasPrefix(s, "\x1b[") || s != "" && strings.Trim(s, "-*+ \u200b\u200e\u2060\ufeff") == ""
}

// trimBullet removes the mark of a list's item, if s has one.
func trimBullet(s string) string {
	s = strings.TrimSpace(s)
	mark, rest, _ := strings.Cut(s, " ")
	number := strings.TrimRight(mark, ".)")
	if slices.Contains([]string{"-", "*", "+", "•"}, mark) || number != mark && number != "" && strings.Trim(number, "0123456789") == "" {
		return rest
	}
	return s
}

// textAbove returns the nearest line above i that is not blank, or -1.
func (d *document) textAbove(i int) int {
	for i--; i >= 0 && d.lines[i].kind == lineBlank; {
		i--
	}
	return i
}

// textBelow returns the nearest line below i that is not blank, or a blank one if there is none.
func (d *document) textBelow(i int) line {
	for _, l := range d.lines[i+1:] {
		if l.kind != lineBlank {
			return l
		}
	}
	return line{kind: lineBlank}
}

// isTyped reports whether a line is plain text that a person added.
func isTyped(l line) bool {
	return l.kind == lineText && l.id == "" && !l.verbatim && !strings.HasPrefix(l.text, ">") && !opensComment(l) && opensFence(l) == ""
}

// isTitle reports whether line i is set out as some kind of heading.
func (d *document) isTitle(i int) bool {
	text := strings.TrimSpace(d.lines[i].text)
	bold := len(text) > 4 && strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**") && !strings.HasSuffix(text, ":**")
	return bold || strings.HasPrefix(text, "##")
}

// opensList reports whether line i is the first item of a list that nothing leads in to.
func (d *document) opensList(i int) bool {
	text, above := strings.TrimSpace(d.lines[i].text), d.textAbove(i)
	return trimBullet(text) != text && strings.Trim(text, "*- ") != "" && (above < 0 || !isTyped(d.lines[above]))
}

// reportLoose reports a list or a subheading that is in no entry.
func (d *document) reportLoose(i int) {
	if isTyped(d.lines[i]) && (d.opensList(i) || strings.HasPrefix(d.lines[i].text, "##")) {
		d.report(UnreadEntry, i, notAnEntry)
	}
}

// reportTail reports what a person typed at the end of a whole file, where a new entry would go.
func (d *document) reportTail() {
	last := d.textAbove(len(d.lines))
	first := last
	for first >= 0 && isTyped(d.lines[first]) {
		above := d.textAbove(first)
		if above < 0 || !isTyped(d.lines[above]) {
			break
		}
		first = above
	}
	if last < 0 || slices.ContainsFunc(d.problems, func(p Problem) bool { return p.Line >= d.lines[first].number }) {
		return
	}
	var owner *group
	for _, g := range d.groups {
		if slices.Contains(g.owned, first) {
			owner = g
		}
	}
	above := d.textAbove(first)
	switch l := d.lines[first]; {
	case owner != nil && isTyped(l) && d.isOwnEntry(owner) && len(owner.versions) > 0 && above < first-1 && first == last:
		d.reportJoined(owner, first)
	case owner == nil && isTyped(l) && above >= 0 && d.lines[above].kind != lineTombstone && (len(d.groups) > 0 || d.lines[above].kind == lineIgnored),
		owner == nil && isTyped(l) && len(d.groups) == 0 && trimBullet(d.lines[last].text) != strings.TrimSpace(d.lines[last].text),
		strings.HasPrefix(l.text, "# ") && l.kind == lineBreak && above >= 0:
		d.report(UnreadEntry, last, notAnEntry)
	}
}

// isOwnEntry reports whether stet made an entry, and so quoted all of its body.
func (d *document) isOwnEntry(g *group) bool {
	return len(g.headings) > 0 && d.lines[g.headings[0]].id != "" && len(g.id) < derivedIDLength
}

// reportNearEntries finds, in an entry's body, what was probably meant as the next entry.
func (d *document) reportNearEntries(g *group) {
	own := d.isOwnEntry(g)
	for _, i := range g.body {
		if l := d.lines[i]; !isTyped(l) || l.reported {
			continue
		}
		below := d.textBelow(i)
		// A second scope below a new line of text would widen this entry.
		scoped := below.kind == lineProvenance && below.id == "" && (own || len(g.provenances) > 1 && g.provenances[0] < i) ||
			below.kind == lineField && below.id == "" && d.isTitle(i)
		if scoped || own && (d.opensList(i) || d.isTitle(i)) {
			d.reportJoined(g, i)
		}
	}
}

func (d *document) reportJoined(g *group, i int) {
	d.reportOf(g, UnreadEntry, i, `takes in this text; start the line with "## " for a new %s, or with "> " to keep it there`, d.kind)
}

// reportStillOn reports a failed attempt to switch off the entry at or below line i.
func (d *document) reportStillOn(i int) {
	switch l := d.lines[i]; {
	case l.verbatim:
	case l.kind == lineText && opensComment(l) && !strings.Contains(l.text, "-->"):
		d.report(StillApplies, i, `this comment is never closed, so what is below it still applies; end it with "-->" on a line of its own`)
	case l.kind == lineHeading && strings.HasPrefix(l.text, "~~"):
		d.report(StillApplies, i, `a %s that is struck out still applies; to switch it off, put it between "<!--" and "-->"`, d.kind)
	case opensFence(l) != "" && d.textBelow(i).kind == lineHeading && d.textBelow(i).id != "":
		d.report(StillApplies, i, `the %s below this code fence still applies; to switch it off, put it between "<!--" and "-->"`, d.kind)
	}
}
