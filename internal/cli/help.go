package cli

import (
	"context"

	"github.com/spf13/pflag"
)

// helpCommand is a function because it reads the table that lists it.
func helpCommand() command {
	return command{
		name:    "help",
		summary: "list the commands, or explain one",
		help: `Usage: stet help [COMMAND]

List the commands, or explain one.

    $ stet help decide
`,
		setup: func(*pflag.FlagSet) runFunc { return runHelp },
	}
}

func runHelp(_ context.Context, c *console, args []string) error {
	if len(args) > 0 {
		cmd, err := lookup(args[0])
		c.printf("%s", cmd.help)
		return err
	}
	c.printf(`Usage: stet [COMMAND] [FLAGS]

stet gives coding agents a repository's rules and notes as they open files,
and holds their writes while a person decides a question of taste.
`)
	for _, s := range table() {
		c.printf("\n%s\n", c.paint(bold, s.title))
		for _, cmd := range s.commands {
			c.printf("    %-10s %s\n", cmd.name, cmd.summary)
		}
	}
	c.printf(`
With no command, stet opens the judge. Every command takes --help.

    $ stet claude
    $ stet rule "Buttons start with a verb" --globs 'web/**'
`)
	return nil
}
