package cli

import (
	"context"
	"embed"
	"slices"
)

//go:embed completion
var completionScripts embed.FS

var shells = []string{"bash", "zsh", "fish"}

var completionCommand = command{
	name:    "completion",
	summary: "print the completion script for a shell",
	args:    []operand{oneOf(shells...)},
	about: `Print a script that completes commands, flags, ids, labels and tags. Load it from
your shell's start-up file:

    bash  eval "$(stet completion bash)"
    zsh   eval "$(stet completion zsh)"    # after compinit
    fish  stet completion fish | source`,
	example: `stet completion bash`,
	setup:   func(*flagSet) runFunc { return runCompletion },
}

func runCompletion(_ context.Context, c *console, args []string) error {
	if err := atMost(1, args); err != nil {
		return err
	}
	if len(args) == 0 || !slices.Contains(shells, args[0]) {
		return usagef("name a shell: bash, zsh or fish")
	}
	script, err := completionScripts.ReadFile("completion/stet." + args[0])
	c.write(string(script))
	return err
}
