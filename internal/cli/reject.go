package cli

import (
	"context"

	"stet/internal/ops"
)

var rejectCommand = command{
	name:     "reject",
	summary:  "turn a proposal down for good",
	personal: true,
	fromLine: answerLineArgs,
	args:     []operand{{name: "ID", complete: proposalIDs}},
	about: `Turn down a proposal, or a question's only variant. A rejected proposal is not
offered again, unless you reopen it with stet undo.`,
	example: `stet reject buttons-start-with-a-verb --because "OK is fine in dialogs"`,
	setup: func(flags *flagSet) runFunc {
		because := flags.text("because", textOperand, "your reason, for whoever proposed it or does so again")
		return func(ctx context.Context, c *console, args []string) error {
			return settleItem(ctx, c, args, (*ops.Project).Reject, ops.Decision{Because: *because})
		}
	},
}
