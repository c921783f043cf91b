package canon

import (
	"slices"
	"strconv"
	"strings"

	"stet/internal/field"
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

// softSuffix is added to the name of a Forbid or Require that another field, such as Unless,
// makes less strict. An older stet ignores the longer name. It would enforce the plain one in full.
const softSuffix = "-qualified"

func isSoftName(line string) bool {
	name, _, _ := strings.Cut(line, ":")
	return strings.Contains(name, softSuffix)
}

// writtenName returns the name that e's field has in the file.
func (e *Entry) writtenName(which int) string {
	name := fieldNames[which]
	if (name == "Forbid" || name == "Require") && e.Fields().Softened(name) {
		return name + softSuffix
	}
	return name
}

// ownFields counts the fields that are members of Entry itself. In fieldNames they come before those of [field.All].
const ownFields = 4

var fieldNames = func() [ownFields + len(field.All)]string {
	names := [ownFields + len(field.All)]string{anchorField, "Imported", "Error", "Passage"}
	for i := range field.All {
		names[ownFields+i] = field.All[i].Name
	}
	return names
}()

// fieldValues are an entry's values for each of fieldNames. A list has a line for each.
type fieldValues [len(fieldNames)][]string

func isList(which int) bool {
	return which >= ownFields && field.All[which-ownFields].Kind() == field.List
}

func (e *Entry) fieldValues() (all fieldValues) {
	for i, value := range e.own() {
		all[i] = slices.DeleteFunc([]string{*value}, isEmpty)
	}
	set := e.Fields()
	for i := range field.All {
		all[ownFields+i] = slices.Clone(field.All[i].Get(&set))
	}
	return all
}

func (e *Entry) own() [ownFields]*string {
	return [...]*string{&e.Anchor, &e.Source, &e.Error, &e.Passage}
}

func isEmpty(s string) bool { return s == "" }

// setField leaves the entry as it is if the field cannot have these values.
func (e *Entry) setField(which int, values ...string) error {
	if which < ownFields {
		*e.own()[which] = strings.Join(values, "")
		return nil
	}
	set := e.Fields()
	err := field.All[which-ownFields].Put(&set, values...)
	e.SetFields(set)
	return err
}

// cutField returns which field a line is, or -1, and what follows its name.
func cutField(s string) (which int, rest string) {
	name, rest, _ := strings.Cut(trimDecoration(s), ":")
	rest = strings.TrimLeft(rest, "*_ \t")
	if !strings.HasPrefix(rest, "`") {
		return -1, ""
	}
	name = strings.TrimSuffix(strings.TrimRight(name, "*_ "), softSuffix)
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

func fieldLine(name, value, id, lineage string) string {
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
	return name + ": " + ticks + value + ticks + suffix + marker(id, lineage)
}

// fieldLines returns an entry's fields, each followed by a blank line.
func fieldLines(e Entry) (lines []string) {
	for which, values := range e.fieldValues() {
		lines = append(lines, valueLines(e.writtenName(which), values, e.ID)...)
	}
	return lines
}

func valueLines(name string, values []string, id string) (lines []string) {
	for _, value := range values {
		lines = append(lines, fieldLine(name, value, id, ""), "")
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

// keepUnread saves the words on a provenance line that the parser did not understand,
// which an edit would otherwise overwrite. It inserts them before the line at.
func (d *document) keepUnread(c *change, g *group, at int) {
	for _, i := range g.provenances {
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
			if err := new(Entry).setField(which, value); err != nil {
				d.reportOf(g, UnreadField, i, "has a %s that is ignored: %v", fieldNames[which], err)
				return
			}
			all[which] = append(all[which], version{index: i, lineage: d.lines[i].lineage, meaning: value})
		} else if name, _, _ := strings.Cut(text, ":"); which >= 0 || d.lines[i].kind == lineProvenance { // other names may come from a newer stet
			d.reportOf(g, UnreadField, i, "has a %s that is ignored: it must hold one value in backticks", trimDecoration(name))
		}
	}
	for _, i := range g.fields {
		read(i, d.lines[i].text)
	}
	for _, i := range g.provenances {
		if d.lines[i].hasCheck() {
			for _, text := range parseProvenance(d.lines[i].text).fields {
				read(i, text)
			}
		}
	}
	for which := range all {
		all[which] = currentVersions(all[which])
	}
	return all
}

// editFields rewrites the fields that differ. A new one goes before the line at.
func (d *document) editFields(c *change, g *group, e Entry, at int) {
	all := e.fieldValues()
	for which, versions := range d.fieldVersions(g) {
		values := all[which]
		if len(versions) > 0 && d.lines[versions[0].index].kind == lineProvenance {
			versions[0].index = -1 // that line is written again without it
		}
		if slices.EqualFunc(versions, values, func(v version, value string) bool {
			return v.index >= 0 && v.meaning == value && d.lines[v.index].id != "" &&
				isSoftName(d.lines[v.index].text) == isSoftName(e.writtenName(which))
		}) {
			continue
		}
		for _, i := range g.fields {
			if other, _ := cutField(d.lines[i].text); other == which {
				c.delete(i)
			}
		}
		switch {
		case len(values) == 0:
		case len(versions) == 0 || versions[0].index < 0:
			c.insert(at, valueLines(e.writtenName(which), values, e.ID))
		case isList(which): // no value replaces another, so a merge keeps what each side added
			c.insert(versions[0].index, valueLines(e.writtenName(which), values, e.ID))
		case versions[0].meaning == values[0]:
			c.replace(versions[0].index, fieldLine(e.writtenName(which), values[0], e.ID, versions[0].lineage))
		default:
			c.replace(versions[0].index, fieldLine(e.writtenName(which), values[0], e.ID, versions[0].next()))
		}
	}
}

func valuesOf(versions []version) (values []string) {
	for _, v := range versions {
		values = append(values, v.meaning)
	}
	return values
}
