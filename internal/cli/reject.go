package cli

import (
	"context"

	"github.com/spf13/pflag"

	"stet/internal/ops"
)

var rejectCommand = command{
	name:     "reject",
	summary:  "turn a proposal down for good",
	personal: true,
	fromLine: answerLineArgs,
	help: `Usage: stet reject ID [--because TEXT]

Turn down a proposal, or a question's only variant. No rule is made. A rejected
proposal is not offered again, unless you reopen it with stet undo.

    --because TEXT  your reason, for whoever proposed it or does so again

    $ stet reject buttons-start-with-a-verb --because "OK is fine in dialogs"
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		because := flags.String("because", "", "")
		return func(ctx context.Context, c *console, args []string) error {
			return answer(ctx, c, args, (*ops.Project).Reject, ops.Decision{Because: *because})
		}
	},
}
