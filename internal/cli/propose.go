package cli

import (
	"context"

	"stet/canon"
	"stet/internal/notify"
	"stet/internal/ops"
)

var proposeCommand = command{
	name:    "propose",
	summary: "suggest a rule, for a person to accept",
	args:    []operand{textOperand},
	about: `Queue a suggested rule and print its id. It binds nobody until a person accepts
it. Proposing it again prints the same id, and says so if it was rejected. If it
is a rule already, only a check or a pin that the rule lacks is queued.`,
	example: `stet propose "Buttons start with a verb" --globs 'web/**'`,
	setup: func(flags *flagSet) runFunc {
		var globs []string
		flags.globs(&globs, "the files that it would govern, instead of all")
		quote := flags.text("quote", wordsOperand, "the person's exact words, which later sessions are sent while the proposal waits")
		asJSON := flags.toggle("json", verdictJSON)
		fields := fieldFlags(flags)
		return func(ctx context.Context, c *console, args []string) error {
			if len(args) == 0 {
				return usagef("the proposed rule's text is missing")
			}
			if err := oneText(args); err != nil {
				return err
			}
			if _, mistyped := subcommandGuesses[args[0]]; mistyped {
				return withHint(usagef("unknown subcommand %q", args[0]), "a proposal is a sentence in quotes; stet status lists those that wait")
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			p.NotifyProposal = notify.Mention
			proposed, err := p.Propose(ctx, ops.Suggestion{Text: args[0], Globs: globs, Fields: fields.Apply(canon.Fields{}), Quote: *quote})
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
