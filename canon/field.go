package canon

import (
	"slices"
	"strconv"
	"strings"

	"stet/internal/markdown"
	"stet/internal/plain"
)

// A field is a line of its own below an entry's provenance:
//
//	Anchor: `func roundTax(` <!-- id:k3f9qb -->
//
// A value that a code span cannot hold is written as a Go string, with this after it.
const quotedSuffix = " (quoted)"

const anchorField = "Anchor"

// fieldNames are in the order of [Entry.fields].
var fieldNames = [...]string{anchorField, "Imported", "Forbid", "Require", "Bad", "Good"}

func (e *Entry) fields() [len(fieldNames)]*string {
	return [...]*string{&e.Anchor, &e.Source, &e.Forbid, &e.Require, &e.Bad, &e.Good}
}

// cutField returns which field a line is, or -1, and what follows its name.
func cutField(s string) (which int, rest string) {
	name, rest, _ := strings.Cut(trimDecoration(s), ":")
	if rest = strings.TrimLeft(rest, "*_ \t"); !strings.HasPrefix(rest, "`") {
		return -1, ""
	}
	name = strings.TrimRight(name, "*_ ")
	return slices.IndexFunc(fieldNames[:], func(known string) bool { return strings.EqualFold(known, name) }), rest
}

// fieldValue reads the code span that opens rest, and reports whether that is all there is.
func fieldValue(rest string) (value string, ok bool) {
	ticks, length := markdown.CodeSpan(rest)
	if length == 0 {
		return "", false
	}
	value = rest[ticks : length-ticks]
	if len(value) > 2 && value[0] == ' ' && value[len(value)-1] == ' ' {
		value = value[1 : len(value)-1]
	}
	if rest[length:] != quotedSuffix {
		return plain.Text(value), strings.Trim(rest[length:], ". ") == ""
	}
	value, err := strconv.Unquote(value)
	return plain.Text(value), err == nil
}

func fieldLine(which int, value, id, lineage string) string {
	suffix := ""
	if strings.ContainsAny(value, "\n\t") || strings.Contains(value, "<!--") || strings.TrimSpace(value) != value || strings.Contains(value, "  ") {
		value = strings.NewReplacer("<!--", `\x3c!--`, "  ", ` \x20`).Replace(strconv.Quote(value))
		suffix = quotedSuffix
	}
	ticks := "`"
	for strings.Contains(value, ticks) {
		ticks += "`"
	}
	if len(ticks) > 1 {
		value = " " + value + " "
	}
	return fieldNames[which] + ": " + ticks + value + ticks + suffix + marker(id, lineage)
}

// fieldLines returns an entry's fields, each followed by a blank line.
func fieldLines(e Entry) (lines []string) {
	for which, value := range e.fields() {
		if *value != "" {
			lines = append(lines, fieldLine(which, *value, e.ID, ""), "")
		}
	}
	return lines
}

// hasCheck reports whether a provenance line may have a check typed on it.
func (l line) hasCheck() bool {
	for text := l.text; text != ""; _, text, _ = strings.Cut(text, " ") {
		if key, _ := checkKeyAt(text); key != "" {
			return true
		}
	}
	return false
}

// keepUnread gives a line of its own, before the line at, to whatever a person
// typed on a provenance line that was not read, since an edit writes that line again.
func (d *document) keepUnread(c *change, g *group, at int) {
	for _, i := range g.sources {
		p := parseProvenance(d.lines[i].text)
		if p.unread != "" {
			c.insert(at, bodyLines(Entry{ID: g.id, Body: p.unread}))
		}
		for _, text := range p.fields {
			if !isKnownField(text) {
				c.insert(at, []string{text})
			}
		}
	}
}

// fieldVersions returns the values that a group has for each field.
func (d *document) fieldVersions(g *group) (all [len(fieldNames)][]version) {
	read := func(i int, text string) {
		which, rest := cutField(text)
		if value, ok := fieldValue(rest); ok && which >= 0 {
			all[which] = append(all[which], version{index: i, lineage: d.lines[i].lineage, meaning: value})
		} else if name, _, _ := strings.Cut(text, ":"); which >= 0 || d.lines[i].kind == lineProvenance { // any other is of a later version
			d.reportOf(g, UnreadField, i, "has a %s that is ignored: it must hold one value in backticks", trimDecoration(name))
		}
	}
	for _, i := range g.fields {
		read(i, d.lines[i].text)
	}
	for _, i := range g.sources {
		if d.lines[i].hasCheck() {
			for _, text := range parseProvenance(d.lines[i].text).fields {
				read(i, text)
			}
		}
	}
	for which := range all {
		all[which] = current(all[which])
	}
	return all
}

// editFields rewrites the fields that differ. A new one goes before the line at.
func (d *document) editFields(c *change, g *group, e Entry, at int) {
	for which, versions := range d.fieldVersions(g) {
		value := *e.fields()[which]
		if len(versions) > 0 && d.lines[versions[0].index].kind == lineProvenance {
			versions[0].index = -1 // that line is written again without it
		}
		if len(versions) == 1 && versions[0].index >= 0 && versions[0].meaning == value && d.lines[versions[0].index].id != "" {
			continue
		}
		for _, i := range g.fields {
			if other, _ := cutField(d.lines[i].text); other == which && (len(versions) > 0 || value != "") {
				c.delete(i)
			}
		}
		switch {
		case value == "":
		case len(versions) == 0 || versions[0].index < 0:
			c.insert(at, []string{fieldLine(which, value, e.ID, "")})
		case versions[0].meaning == value:
			c.replace(versions[0].index, fieldLine(which, value, e.ID, versions[0].lineage))
		default:
			c.replace(versions[0].index, fieldLine(which, value, e.ID, versions[0].next()))
		}
	}
}
