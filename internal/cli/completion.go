package cli

import (
	"context"
	"embed"
	"slices"

	"github.com/spf13/pflag"
)

//go:embed completion
var completionScripts embed.FS

var completionCommand = command{
	name:    "completion",
	summary: "print the completion script for a shell",
	help: `Usage: stet completion bash
       stet completion zsh
       stet completion fish

Print a script that completes commands, flags, ids, labels and tags. Load it
from your shell's start-up file:

    bash  eval "$(stet completion bash)"
    zsh   eval "$(stet completion zsh)", after compinit
    fish  stet completion fish | source

    $ stet completion bash
`,
	setup: func(*pflag.FlagSet) runFunc { return runCompletion },
}

func runCompletion(_ context.Context, c *console, args []string) error {
	if err := atMost(1, args); err != nil {
		return err
	}
	if len(args) == 0 || !slices.Contains([]string{"bash", "zsh", "fish"}, args[0]) {
		return usagef("name a shell: bash, zsh or fish")
	}
	script, err := completionScripts.ReadFile("completion/stet." + args[0])
	c.write(string(script))
	return err
}
