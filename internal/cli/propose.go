package cli

import (
	"context"

	"github.com/spf13/pflag"

	"stet/canon"
	"stet/internal/notify"
	"stet/internal/ops"
)

var proposeCommand = command{
	name:    "propose",
	summary: "suggest a rule, for a person to accept",
	help: `Usage: stet propose TEXT [--globs GLOB] [--quote WORDS] [FLAGS] [--json]

Queue a suggested rule and print its id. It claims no path and binds nobody
until a person accepts it. Proposing it again prints the same id, and says so
if it was rejected. If it is a rule already, nothing is queued, except
a check or a pin for a rule that has none.

    --globs GLOB  the files it would govern, from the project's root (default:
                  all); repeat the flag or use commas; !GLOB excludes
    --quote WORDS what the person said. If they typed it in the agent's
                  session, later sessions are sent their sentence meanwhile
` + fieldHelp(18) + `    --json        print what stet await --json does

    $ stet propose "Buttons start with a verb" --globs 'web/**'
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		globs, asJSON := flags.StringArray("globs", nil, ""), flags.Bool("json", false, "")
		fields, quote := fieldFlags(flags), flags.String("quote", "", "")
		return func(ctx context.Context, c *console, args []string) error {
			if len(args) == 0 {
				return usagef("the proposed rule's text is missing")
			}
			if err := oneText(args); err != nil {
				return err
			}
			if _, mistyped := guesses[args[0]]; mistyped {
				return withHint(usagef("unknown subcommand %q", args[0]), "a proposal is a sentence in quotes; stet status lists those that wait")
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			p.NotifyProposal = notify.Mention
			proposed, err := p.Propose(ctx, ops.Suggestion{Text: args[0], Globs: *globs, Fields: fields.Apply(canon.Fields{}), Quote: *quote})
			if err != nil {
				return err
			}
			out := proposed.Outcome
			if *asJSON {
				err = c.printJSON(p.Verdict(out))
			} else if out.ID != "" {
				c.printf("%s\n", out.ID)
			}
			c.warnf("%s", proposed.Summary)
			if out.Verdict == canon.Rejected {
				c.hintf("only the person can reopen it, with: stet undo %s", out.ID)
			}
			return err
		}
	},
}
