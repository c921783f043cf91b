package cli

import (
	"context"

	"stet/internal/ops"
)

var methodCommand = command{
	name:     "method",
	summary:  "add eight rules about how to work",
	personal: true,
	about: `Add eight rules about how to work, each with its reason, tagged "method". A
second run adds nothing, even if you have removed some.`,
	example: `stet method --list`,
	setup: func(flags *flagSet) runFunc {
		list := flags.toggle("list", "show the rules and add nothing")
		asJSON := flags.toggle("json", "print {rules: [{id, n, text, body, globs, tags}]}")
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
