// Package cli is the stet command. It reads the command line and prints the
// results, and leaves the work to package ops.
//
// Start with [Main], then read a small command such as reject.go. A command is
// one file and one line in table.go. It declares its flags and subcommands once,
// on a flagSet, and parsing, help, completion and docs/reference/commands.md all
// come from that. After changing a command, rewrite the reference with
//
//	go test ./internal/cli -run Reference -update
//
// Results go to stdout and the rest to stderr. Exit status 0 is done, 1 is
// failed or found something, and 2 is bad usage.
package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	"stet/internal/client"
	"stet/internal/rulebook"
	"stet/internal/session"
)

// A command is a row of the table.
type command struct {
	name    string
	summary string    // one line, for the list of commands
	args    []operand // what follows the name, if no subcommand does
	about   string    // paragraphs for help and the reference; help wraps them
	example string    // lines worth pasting, which close the help and are run by TestExamples

	// personal marks a command that makes or takes back rules or verdicts.
	// If an agent runs it, the person is told.
	personal bool

	// setup declares the flags and subcommands. It returns what runs if no subcommand is given.
	setup func(*flagSet) runFunc
	// fromLine, if set, makes the arguments out of a line typed after a slash command.
	fromLine func(c *console, flags *flagSet, line string) ([]string, error)
	// raw replaces setup in a command that reads its own arguments.
	raw runFunc
	// verbatim passes even --help and --version on to raw.
	verbatim bool
}

// A runFunc gets the arguments that are not flags.
type runFunc func(ctx context.Context, c *console, args []string) error

// Main runs stet with the arguments after the program's name, and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := newConsole(stdin, stdout, stderr)
	name := "serve"
	if len(args) > 0 && (!strings.HasPrefix(args[0], "--") || args[0] == "--help" || args[0] == "--version") {
		name, args = args[0], args[1:]
	}
	switch name {
	case "-h", "--help":
		name = "help"
	case "-v", "--version":
		name = "version"
	}
	cmd, err := lookup(name)
	if err == nil {
		err = cmd.run(context.Background(), c, args)
	}
	if err == nil {
		err = c.writeErr
	}
	return c.report(err, cmd.name)
}

// declare returns the command's flags, not yet parsed, and what runs if no subcommand is given.
func (cmd command) declare() (*flagSet, runFunc) {
	flags := newFlagSet(cmd.name)
	if cmd.raw != nil {
		return flags, cmd.raw
	}
	return flags, cmd.setup(flags)
}

func (cmd command) run(ctx context.Context, c *console, args []string) error {
	flags, run := cmd.declare()
	help := flags.BoolP("help", "h", false, "")
	version := flags.BoolP("version", "v", false, "")
	if cmd.raw == nil {
		if err := cmd.parse(c, flags, args); err != nil {
			return err
		}
		args = flags.Args()
	} else if !cmd.verbatim {
		*help = slices.Contains(args, "-h") || slices.Contains(args, "--help")
		*version = slices.Contains(args, "-v") || slices.Contains(args, "--version")
	}
	switch {
	case *help:
		c.printf("%s", cmd.help())
		return nil
	case *version:
		return runVersion(ctx, c, nil)
	}
	if sub, ok := flags.findSubcommand(args); ok {
		if err := flags.refuseOtherFlags(sub); err != nil {
			return err
		}
		run, args = sub.run, args[1:]
	}
	err := run(ctx, c, args)
	if err == nil && cmd.personal {
		markPersonalAction()
	}
	return err
}

// parse reads the arguments from a shell, or the one line that the hook passes on from a slash command.
func (cmd command) parse(c *console, flags *flagSet, args []string) error {
	if cmd.fromLine == nil || len(args) != 2 || args[0] != client.LineFlag {
		return flags.parse(args)
	}
	c.typing = client.InChat
	if store, err := rulebook.StoreAt("."); err == nil && client.Claude.Typing(store.Root(), store.StateDir()) != client.InChat {
		c.typing = client.InPlugin
	}
	args, err := cmd.fromLine(c, flags, args[1])
	if err != nil {
		return err
	}
	return flags.parse(args)
}

// markPersonalAction lets the hook tell the person of a rule or a verdict that came
// from an agent's script. stet cannot refuse such a command, since the person's
// own commands inside a client have the same environment.
func markPersonalAction() {
	if !client.InAgentShell() {
		return
	}
	if store, err := rulebook.StoreAt("."); err == nil {
		session.MarkFired(store.StateDir(), session.PersonalAction)
	}
}

// atMost refuses arguments beyond the first n.
func atMost(n int, args []string) error {
	if len(args) > n {
		return usagef("unexpected argument %q", args[n])
	}
	return nil
}
