package cli

import (
	"context"

	"github.com/spf13/pflag"

	"stet/internal/agenttext"
	"stet/internal/plain"
	"stet/internal/surface"
)

var syncCommand = command{
	name:    "sync",
	summary: "write the rules into AGENTS.md and its kin, or take them out",
	help: `Usage: stet sync [--all] [--budget TOKENS]
       stet sync --remove

Write stet's block into AGENTS.md and, if they exist, CLAUDE.md, .cursorrules,
.windsurfrules, .github/copilot-instructions.md and .cursor/rules/*.mdc. Every
change to a rule does this too, with the flags of the last stet sync.

    --all            put scoped rules in AGENTS.md and CLAUDE.md as well; the
                     other files always get them
    --budget TOKENS  the most that one block's rules may cost (default 1500)
    --remove         take the blocks out, and keep them out until the next
                     stet sync

    $ stet sync --all
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		var opts surface.Options
		flags.BoolVar(&opts.All, "all", false, "")
		flags.IntVar(&opts.Budget, "budget", agenttext.RuleBudget, "")
		remove := flags.Bool("remove", false, "")
		return func(ctx context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return err
			}
			if err := checkBudget(opts.Budget); err != nil {
				return err
			}
			if *remove && flags.NFlag() > 1 {
				return usagef("--remove takes no other flag")
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			if !*remove {
				results, err := p.Sync(ctx, opts)
				c.printSynced(results)
				return syncHint(err)
			}
			results, err := p.Unsync(ctx)
			c.printSynced(results)
			if surface.IsFileError(err) {
				return withHint(err, "put that right, then run: stet sync --remove")
			}
			return err
		}
	},
}

func (c *console) printSynced(results []surface.Result) {
	for _, r := range results {
		held := ""
		if r.HeldBack > 0 {
			held = " (" + plain.Count(r.HeldBack, "rule") + " held back by the budget)"
		}
		c.printf("%-9s %s%s\n", r.Change, r.File, held)
	}
}
