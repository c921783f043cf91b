package cli

import (
	"context"
	"fmt"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/ops"
	"stet/internal/plain"
)

var notesCommand = command{
	name:    "notes",
	summary: "list or search the notes",
	args:    []operand{{name: "QUERY", optional: true}},
	about: `List the notes, or those that answer QUERY, best first. QUERY may be a pasted
error message. Stale notes come last.`,
	example: `stet notes --path billing/tax.go`,
	setup: func(flags *flagSet) runFunc {
		path := flags.text("path", fileOperand, "only those about FILE or anchored in it, most specific first")
		asJSON := flags.toggle("json", "print {notes: [{id, n, text, globs, stale}]}; an anchored note may add anchor, file, line and moved")
		return func(ctx context.Context, c *console, args []string) error {
			p, err := c.project()
			if err != nil {
				return err
			}
			notes, err := p.Notes(ctx, *path, strings.Join(args, " "))
			switch {
			case err != nil:
				return err
			case *asJSON:
				return c.printJSON(notes)
			case len(notes) == 0:
				c.explainEmptyList(p, canon.Note, *path != "" || len(args) > 0)
			}
			c.printNotes(notes)
			return nil
		}
	},
}

// printNotes heads and escapes notes as the hook does, since agents without hooks read them here.
func (c *console) printNotes(notes ops.NoteList) {
	if len(notes) > 0 {
		c.printf("%s\n", c.paint(faint, "Notes ("+agenttext.NotesHeading+"):"))
	}
	entries, remarks := make([]canon.Entry, len(notes)), make([]string, len(notes))
	for i, n := range notes {
		entries[i], remarks[i] = inertNote(n.Entry), anchorLocation(n)
		if n.Place.Stale {
			entries[i].Text = "(stale) " + entries[i].Text
		}
	}
	c.printEntries(entries, remarks...)
}

// inertNote puts a note on one line that cannot be mistaken for words of stet or of the client.
func inertNote(e canon.Entry) canon.Entry {
	if detail := e.Detail(); detail != "" {
		e.Text += " — " + detail
	}
	e.Body = ""
	e.Text, e.Error = agenttext.Inert(e.Text), agenttext.Inert(e.Error)
	e.Globs, e.Tags, e.On = inert(e.Globs), inert(e.Tags), inert(e.On)
	return e
}

// anchorLocation says where a note's anchor is, if it has one.
func anchorLocation(n ops.Note) string {
	code, file := "`"+agenttext.Inert(plain.Clip(plain.Line(n.Anchor), 80))+"`", agenttext.Inert(n.Place.File)
	switch {
	case n.Anchor == "":
		return ""
	case n.Place.Stale:
		return fmt.Sprintf("%s is gone; run: stet note TEXT --replaces %s, or: stet note remove %[2]s", code, n.ID)
	case n.Place.Moved:
		return fmt.Sprintf("%s has moved to %s:%d", code, file, n.Place.Line)
	case file == "":
		return code + " was not found, but not every file could be searched"
	}
	return fmt.Sprintf("%s is at %s:%d", code, file, n.Place.Line)
}

func inert(texts []string) []string {
	safe := make([]string, len(texts))
	for i, text := range texts {
		safe[i] = agenttext.Inert(text)
	}
	return safe
}
