package cli

import (
	"context"

	"github.com/spf13/pflag"

	"stet/internal/question"
)

var schemaCommand = command{
	name:    "schema",
	summary: "print the JSON format of a question",
	help: `Usage: stet schema

Print the JSON Schema of the item that stet ask reads from standard input. It
ends with an example that can be asked as it stands.

    $ stet schema | jq '.examples[0]' | stet ask
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		flags.Bool("json", true, "") // it always is
		return func(_ context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return err
			}
			c.printf("%s", question.Schema)
			return nil
		}
	},
}
