package cli

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"stet/canon"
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
			c.printEntries(notes)
			return nil
		}
	},
}
