package cli

import (
	"context"

	"stet/hookcore"
)

var hookCommand = command{
	name:    "hook",
	summary: "answer a client's hook event, as stet-hook does",
	help: `Usage: stet hook [EVENT]
       stet hook events

Read one hook event as JSON on stdin and answer it on stdout. EVENT is needed
only if the JSON does not name it. Clients call stet-hook, which does the same
and starts faster.

    $ echo '{"session_id": "s1"}' | stet hook session-start
`,
	raw: func(_ context.Context, c *console, args []string) error {
		return exitStatus(hookcore.Main(args, c.stdin, c.stdout, c.stderr))
	},
}
