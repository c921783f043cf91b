package cli

import (
	"strings"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
	"stet/internal/plain"
)

// printEntry confirms a change.
func (c *console) printEntry(prefix string, kind canon.Kind, e canon.Entry) {
	c.printf("%s%s %s: %s%s\n", prefix, kind, e.Ref(), plain.Line(e.Text), c.scopeSuffix(e.Globs, e.Tags))
	c.printFields("  ", e.Fields().Only(field.Term, field.Setting), plain.Text)
	c.printError("  ", e)
}

// printError shows the text that brings a note, if there is one.
func (c *console) printError(indent string, note canon.Entry) {
	if note.Error != "" {
		c.printf("%s%s %s\n", indent, c.paint(faint, "error:"), plain.Line(note.Error))
	}
}

func (c *console) scopeSuffix(globs, tags []string) styled {
	suffix := ""
	if len(globs) > 0 {
		suffix += "  [" + plain.Line(strings.Join(globs, ", ")) + "]"
	}
	if len(tags) > 0 {
		suffix += "  #" + plain.Line(strings.Join(tags, " #"))
	}
	if suffix == "" {
		return ""
	}
	return c.paint(faint, suffix)
}

// printEntries lists entries by number, with the id where a merge left the number in doubt.
// An entry's remark, if it is not empty, goes below it.
func (c *console) printEntries(entries []canon.Entry, remarks ...string) {
	uses := map[string]int{}
	for _, e := range entries {
		uses[e.Ref()]++
	}
	for i, e := range entries {
		ref := e.Ref()
		if uses[ref] > 1 {
			ref += " (" + e.ID + ")"
		}
		c.printf("%s %s%s\n", c.paint(bold, ref+"."), plain.Line(e.Text), c.scopeSuffix(e.Globs, e.Tags))
		indent := strings.Repeat(" ", len(ref)+2)
		c.printBody(indent, e)
		c.printFields(indent, e.Fields(), plain.Text)
		c.printError(indent, e)
		if i < len(remarks) && remarks[i] != "" {
			c.printf("%s%s\n", indent, c.paint(faint, remarks[i]))
		}
	}
}

// printBody shows what stands below a rule's first line. A passage keeps its lines.
func (c *console) printBody(indent string, e canon.Entry) {
	body := e.Detail()
	if e.Passage != "" {
		body = e.Body
	}
	for line := range strings.Lines(body) {
		c.printf("%s\n", strings.TrimRight(indent+line, " \n"))
	}
}

// explainEmptyList explains an empty list on stderr.
func (c *console) explainEmptyList(p *ops.Project, kind canon.Kind, filtered bool) {
	switch {
	case filtered && p.Exists():
		c.warnf("no %ss match", kind)
	case p.Exists():
		c.warnf("no %ss yet", kind)
		c.hintf("see: stet help %s", kind)
	}
}
