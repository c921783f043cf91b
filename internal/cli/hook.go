package cli

import (
	"context"

	"stet/hookcore"
)

var hookCommand = command{
	name:    "hook",
	summary: "answer a client's hook event, as stet-hook does",
	args:    []operand{{name: "EVENT|events", complete: oneOf("events").complete, optional: true}},
	about: `Read one hook event as JSON on stdin, and answer it on stdout. Clients call
stet-hook, which does the same and starts faster.
For the flags, see stet-hook --help.`,
	example: `echo '{"session_id": "s1"}' | stet hook session-start`,
	raw: func(_ context.Context, c *console, args []string) error {
		return exitStatus(hookcore.Main(args, c.stdin, c.stdout, c.stderr))
	},
}
