package cli

import (
	"context"

	"stet/internal/question"
)

var schemaCommand = command{
	name:    "schema",
	summary: "print the JSON format of a question",
	about: `Print the JSON Schema of the question that stet ask reads from stdin. It ends with
an example that can be asked as it stands.`,
	example: `stet schema | jq '.examples[0]' | stet ask`,
	setup: func(flags *flagSet) runFunc {
		flags.toggle("json", "changes nothing, since the output is always JSON")
		return func(_ context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return err
			}
			c.printf("%s", question.Schema)
			return nil
		}
	},
}
