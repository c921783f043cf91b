package cli

import (
	"context"

	"github.com/spf13/pflag"

	"stet/internal/buildinfo"
)

var versionCommand = command{
	name:    "version",
	summary: "print the version",
	help: `Usage: stet version

Print the version.

    $ stet version
`,
	setup: func(*pflag.FlagSet) runFunc { return runVersion },
}

func runVersion(_ context.Context, c *console, args []string) error {
	if err := atMost(0, args); err != nil {
		return err
	}
	c.printf("stet %s\n", buildinfo.Version)
	return nil
}
