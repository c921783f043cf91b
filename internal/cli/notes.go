package cli

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"stet/canon"
	"stet/internal/agenttext"
)

var notesCommand = command{
	name:    "notes",
	summary: "list or search the notes",
	help: `Usage: stet notes [QUERY] [--path FILE] [--json]

List the notes, or those that hold every word of QUERY, in any case.

    --path FILE  only those about FILE, most specific first
    --json       print {"notes": [{id, n, text, globs, stale}]}

    $ stet notes --path billing/tax.go
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		path, asJSON := flags.String("path", "", ""), flags.Bool("json", false, "")
		return func(_ context.Context, c *console, args []string) error {
			p, err := c.project()
			if err != nil {
				return err
			}
			notes, err := p.Notes(*path, strings.Join(args, " "))
			switch {
			case err != nil:
				return err
			case *asJSON:
				return c.printJSON(notes)
			case len(notes) == 0:
				c.sayNone(p, canon.Note, *path != "" || len(args) > 0)
			}
			c.printNotes(notes)
			return nil
		}
	},
}

// printNotes frames notes as every other route does, since agents without hooks read them here.
func (c *console) printNotes(notes []canon.Entry) {
	if len(notes) > 0 {
		c.printf("%s\n", c.paint(faint, "Notes ("+agenttext.NotesHeading+"):"))
	}
	for i, e := range notes {
		if detail := e.Detail(); detail != "" {
			e.Text += " — " + detail
		}
		e.Text, e.Body, e.Globs, e.Tags = agenttext.Inert(e.Text), "", inert(e.Globs), inert(e.Tags)
		notes[i] = e
	}
	c.printEntries(notes)
}

func inert(texts []string) []string {
	safe := make([]string, len(texts))
	for i, text := range texts {
		safe[i] = agenttext.Inert(text)
	}
	return safe
}
