// Package cli is the stet command: flags in, words out, with the work left to
// package ops.
//
// Start with [Main]. A command is one file and one line in the table, which
// drives dispatch and help. Results go to stdout and the rest to stderr. Exit
// status 0 is done, 1 is failed or found something, and 2 is bad usage.
package cli

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"stet/internal/client"
	"stet/internal/rulebook"
	"stet/internal/session"
)

// A command is a row of the table.
type command struct {
	name     string
	summary  string // for the list of commands
	help     string // written by hand: usage, purpose, flags, then a line worth pasting
	personal bool   // it makes or takes back rules or verdicts

	// setup declares the flags and returns what runs once they are parsed.
	setup func(*pflag.FlagSet) runFunc
	// fromLine, if set, makes the arguments out of a line typed after a slash command.
	fromLine func(c *console, flags *pflag.FlagSet, line string) ([]string, error)
	// raw replaces setup in a command that reads its own arguments.
	raw runFunc
	// verbatim gives raw even --help and --version.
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

func (cmd command) run(ctx context.Context, c *console, args []string) error {
	flags := pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	help, version := flags.BoolP("help", "h", false, ""), flags.BoolP("version", "v", false, "")
	run := cmd.raw
	if run == nil {
		run = cmd.setup(flags)
		if cmd.fromLine != nil && len(args) == 2 && args[0] == client.LineFlag {
			store, err := rulebook.StoreAt(".")
			if c.typing = client.InChat; err == nil && client.Claude.Typing(store.Root(), store.StateDir()) != client.InChat {
				c.typing = client.InPlugin
			}
			if args, err = cmd.fromLine(c, flags, args[1]); err != nil {
				return err
			}
		}
		if err := parse(flags, args); err != nil {
			return err
		}
		args = flags.Args()
	} else if !cmd.verbatim {
		*help = slices.Contains(args, "-h") || slices.Contains(args, "--help")
		*version = slices.Contains(args, "-v") || slices.Contains(args, "--version")
	}
	switch {
	case *help:
		c.printf("%s", cmd.help)
		return nil
	case *version:
		return runVersion(ctx, c, nil)
	}
	err := run(ctx, c, args)
	if err == nil && cmd.personal {
		markPersonalAction()
	}
	return err
}

// markPersonalAction lets the hook tell the person of a rule or a verdict that came
// from an agent's script. It cannot refuse, since the person's own commands
// inside a client have the same environment.
func markPersonalAction() {
	if !client.InAgentShell() {
		return
	}
	if store, err := rulebook.StoreAt("."); err == nil {
		session.MarkFired(store.StateDir(), session.PersonalAction)
	}
}

// parse restates pflag's errors, and refuses "--globs --wait", which pflag
// would read as a glob.
func parse(flags *pflag.FlagSet, args []string) error {
	named := func(arg string) *pflag.Flag {
		name, isLong := strings.CutPrefix(arg, "--")
		if !isLong {
			return nil
		}
		return flags.Lookup(name)
	}
	for i := 0; i+1 < len(args) && args[i] != "--"; i++ {
		if f := named(args[i]); f != nil && f.NoOptDefVal == "" {
			i++
			if next, _, _ := strings.Cut(args[i], "="); named(next) != nil {
				return usagef("--%s needs a value", f.Name)
			}
		}
	}

	err := flags.Parse(args)
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		name := unknown.GetSpecifiedName()
		if group := unknown.GetSpecifiedShortnames(); group != "" {
			name = group
		}
		if strings.ContainsAny(name, " \n") {
			return withHint(usagef("text that starts with a dash reads as a flag"), "put the flags first, then --, then the text")
		}
		var names []string
		flags.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
		if near := nearest(name, names); near != "" {
			return withHint(usagef("%v", err), "did you mean --%s?", near)
		}
	} else if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return usagef("--%s needs a value", missing.GetFlag().Name)
	} else if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		switch f := bad.GetFlag(); f.Value.Type() {
		case "int", "uint":
			return usagef("--%s needs a whole number, not %q", f.Name, bad.GetValue())
		case "float64":
			return usagef("--%s needs a number, not %q", f.Name, bad.GetValue())
		case "bool":
			return usagef("--%s takes true or false, not %q", f.Name, bad.GetValue())
		}
	}
	if err != nil {
		return usagef("%v", err)
	}
	return nil
}

// atMost refuses arguments beyond the first n.
func atMost(n int, args []string) error {
	if len(args) > n {
		return usagef("unexpected argument %q", args[n])
	}
	return nil
}
