package cli

import (
	"context"
	"slices"
	"strings"

	"stet/internal/ops"
)

var acceptCommand = command{
	name:     "accept",
	summary:  "make a proposal a rule",
	personal: true,
	fromLine: answerLineArgs,
	args:     []operand{{name: "ID", complete: proposalIDs}},
	about: `Make a proposal a rule. This also accepts a question's only variant, or an answer
that an agent relayed from the chat; those leave a rule only with --rule. A flag
changes what was proposed, and an empty value drops that part.`,
	example: `stet accept buttons-start-with-a-verb --globs 'web/**,!web/admin/**'`,
	setup: func(flags *flagSet) runFunc {
		var d ops.Decision
		rule := flags.text("rule", textOperand, "word the rule this way instead")
		flags.globs(&d.Globs, "the files that it governs instead, or '' for all")
		bind(flags, &d.Because, "because", textOperand, "your reason, for whoever proposed it")
		bind(flags, &d.Personal, "user", noValue, "keep it for all your repositories; --user=false keeps it for this project")
		d.Fields = fieldFlags(flags)
		return func(ctx context.Context, c *console, args []string) error {
			if flags.Changed("rule") {
				d.Rule = rule
				if strings.TrimSpace(*rule) == "" {
					return usagef("--rule is empty")
				}
			}
			if slices.Equal(d.Globs, []string{""}) {
				d.Globs = []string{}
			}
			return settleItem(ctx, c, args, func(p *ops.Project, _ context.Context, id string, d ops.Decision) (ops.Ruling, error) {
				if it, err := p.Waiting(id); err == nil && it.Proposal != nil && !flags.Changed("user") {
					d.Personal = it.Proposal.User
				}
				return p.Accept(ctx, id, d)
			}, d)
		}
	},
}

// settleItem runs accept or reject on the item that args name.
func settleItem(ctx context.Context, c *console, args []string,
	settle func(*ops.Project, context.Context, string, ops.Decision) (ops.Ruling, error), d ops.Decision) error {
	if len(args) == 0 {
		return withHint(usagef("the id is missing"), "see what waits with: stet status")
	}
	if err := atMost(1, args); err != nil {
		return withHint(err, "give one id, and put a flag's text or glob in quotes")
	}
	p, err := c.project()
	if err != nil {
		return err
	}
	ruling, err := settle(p, ctx, args[0], d)
	if err != nil {
		return questionHint(p, args[0], err)
	}
	c.printAnswer(ruling)
	return nil
}
