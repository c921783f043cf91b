package cli

import (
	"context"
	"slices"

	"github.com/spf13/pflag"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
)

var rulesCommand = command{
	name:    "rules",
	summary: "list the rules",
	help: `Usage: stet rules [--path FILE] [--tag TAG] [--budget TOKENS] [--json]

List the rules. If they are more than one delivery can hold, say how many fit.

    --path FILE      only those that govern FILE, unscoped ones included,
                     most specific first
    --tag TAG        only those with TAG; repeat the flag or use commas for any
                     of several
    --budget TOKENS  say how many fit in TOKENS (default 1500)
    --json           print {"rules": [{id, n, text, globs, tags}]}

    $ stet rules --path web/checkout.tsx
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		path, tags := flags.String("path", "", ""), flags.StringArray("tag", nil, "")
		budget, asJSON := flags.Int("budget", agenttext.RuleBudget, ""), flags.Bool("json", false, "")
		return func(_ context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return err
			}
			if err := checkBudget(*budget); err != nil {
				return err
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			rules, err := p.Rules(*path, *tags...)
			switch {
			case err != nil:
				return err
			case *asJSON:
				return c.printJSON(rules)
			case len(rules) == 0:
				c.sayNone(p, canon.Rule, *path != "" || len(*tags) > 0)
				return nil
			}
			c.printEntries(rules)
			if *path == "" {
				slices.Reverse(rules) // a delivery starts with the newest
			}
			if fit := agenttext.Fit(rules, *budget); fit < len(rules) || flags.Changed("budget") {
				c.warnf("a budget of %d tokens holds %d of %s", *budget, fit, plain.Count(len(rules), "rule"))
			}
			return nil
		}
	},
}

func checkBudget(tokens int) error {
	if tokens < 1 {
		return usagef("--budget needs a number of tokens above 0")
	}
	return nil
}
