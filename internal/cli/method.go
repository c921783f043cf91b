package cli

import (
	"context"

	"github.com/spf13/pflag"

	"stet/internal/ops"
)

var methodCommand = command{
	name:     "method",
	summary:  "add eight rules about how to work",
	personal: true,
	help: `Usage: stet method [--list] [--json]

Add eight working rules, each with its reason, tagged "method". They are added
once: reword or remove any of them, and a second run leaves that as it is.

    --list  show the rules and add nothing
    --json  print {rules: [{id, n, text, body, globs, tags}]}

    $ stet method --list
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		list, asJSON := flags.Bool("list", false, ""), flags.Bool("json", false, "")
		return func(ctx context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return err
			}
			rules := ops.Method()
			if !*list {
				p, err := c.project()
				if err != nil {
					return err
				}
				if rules, err = p.AddMethod(ctx); err != nil {
					return err
				}
			}
			if !*asJSON {
				c.printEntries(rules)
			} else if err := c.printJSON(rules); err != nil {
				return err
			}
			if *list || len(rules) == 0 {
				return c.madeNoRule()
			}
			c.warnf("added %d rules", len(rules))
			c.hintf("change one with: stet rule edit N, or stet rule remove N")
			return nil
		}
	},
}
