package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
	"stet/internal/plain"
)

// An entryCommand is what "stet rule" and "stet note" share: add, edit and remove.
type entryCommand struct {
	kind  canon.Kind
	flags *flagSet
	globs []string

	// Only for rules.
	tags        []string
	user, untie bool
	fields      field.Change

	// Only for notes.
	anchor, replaces, errorText string
	on                          []string
}

// newEntryCommand declares the subcommands edit and remove.
func newEntryCommand(kind canon.Kind, flags *flagSet) *entryCommand {
	cmd := &entryCommand{kind: kind, flags: flags}
	flags.subcommand(subcommand{
		name: "edit", args: []operand{entryOperand(kind), textOperand.orNone()}, allFlags: true, run: cmd.inProject(cmd.edit),
		summary: "change only what you give; N is a number or an id, and an empty value clears that part",
	})
	remove := subcommand{
		name: "remove", args: []operand{entryOperand(kind).orMore()}, run: cmd.inProject(cmd.remove),
		summary: "remove them all, or none if one is missing; N may be a range, such as 7-9",
	}
	if kind == canon.Rule {
		remove.flags = []string{"user"}
	}
	flags.subcommand(remove)
	return cmd
}

// inProject wraps add, edit or remove in the checks and hints that they share.
func (cmd *entryCommand) inProject(run func(context.Context, *console, *ops.Project, []string) error) runFunc {
	return func(ctx context.Context, c *console, args []string) error {
		// Rewriting the largest allowed file keeps about this much alive, and the collector would let that double.
		debug.SetMemoryLimit(256 << 20)
		if cmd.flags.Changed("because") {
			return usagef("--because goes with: stet rule off REF")
		}
		if err := ops.RefuseCredentials(string(cmd.kind), args...); err != nil { // a usage error would quote them
			return err
		}
		p, err := c.project()
		if err != nil {
			return err
		}
		return cmd.withListHint(run(ctx, c, p, args))
	}
}

// withListHint says where to find the number of an entry that could not be found.
func (cmd *entryCommand) withListHint(err error) error {
	switch {
	case errors.Is(err, canon.ErrNotFound):
		return withHint(err, "see the numbers with: stet %ss", cmd.kind)
	case errors.Is(err, canon.ErrAmbiguous):
		return withHint(err, "see which is which with: stet %ss", cmd.kind)
	}
	return err
}

func (cmd *entryCommand) add(ctx context.Context, c *console, p *ops.Project, args []string) error {
	if len(args) == 0 {
		return withHint(usagef("the %s's text is missing", cmd.kind), "see: stet help %s; to list them: stet %[1]ss", cmd.kind)
	}
	if err := cmd.refuseMistypedSubcommand(args); err != nil {
		return err
	}
	if err := oneText(args); err != nil {
		return err
	}
	if cmd.untie {
		return withHint(usagef("--untie is for a rule that was imported"), "did you mean: stet rule edit N --untie")
	}
	if cmd.kind == canon.Note {
		return cmd.addNote(ctx, c, p, args[0])
	}
	p, _, err := p.OwnerOf(nil, cmd.user)
	if err != nil {
		return err
	}
	e, existed, err := p.AddChecked(ctx, args[0], cmd.globs, cmd.tags, cmd.fields.Apply(field.Set{}))
	if err != nil {
		return err
	}
	if existed {
		c.warnf("%s %s already says this", cmd.kind, e.Ref())
	}
	c.printEntry("", cmd.kind, e)
	return nil
}

func (cmd *entryCommand) edit(ctx context.Context, c *console, p *ops.Project, args []string) error {
	if len(args) == 0 || len(args) == 1 && !cmd.changesAnything() {
		return usagef("%s edit needs a number or id, then the new text or a flag", cmd.kind)
	}
	if err := oneText(args[1:]); err != nil {
		return err
	}
	if cmd.flags.Changed("replaces") {
		return withHint(usagef("note edit does not take --replaces"), "to supersede a note: stet note TEXT --replaces N")
	}
	change := ops.Change{Globs: cmd.globs, Tags: cmd.tags, Fields: cmd.fields, On: cmd.on, Untie: cmd.untie}
	if cmd.flags.Changed("error") {
		change.Error = &cmd.errorText
	}
	if cmd.flags.Changed("anchor") {
		change.Anchor = &cmd.anchor
	}
	if len(args) > 1 {
		change.Text = &args[1]
	}
	if slices.Equal(cmd.globs, []string{""}) {
		change.Globs = []string{}
	}
	p, refs, err := p.OwnerOf(args[:1], cmd.user)
	if err != nil {
		return err
	}
	e, err := p.Edit(ctx, cmd.kind, refs[0], change)
	if err == nil {
		c.printEntry("", cmd.kind, e)
	}
	return err
}

func (cmd *entryCommand) remove(ctx context.Context, c *console, p *ops.Project, args []string) error {
	refs := strings.Fields(strings.ReplaceAll(strings.Join(args, " "), ",", " "))
	if len(refs) == 0 {
		return usagef("%s remove takes numbers, ids or ranges such as 3-7", cmd.kind)
	}
	p, refs, err := p.OwnerOf(refs, cmd.user)
	if err != nil {
		return err
	}
	removed, err := p.RemoveAll(ctx, cmd.kind, refs)
	for _, e := range removed {
		c.printEntry("removed ", cmd.kind, e)
	}
	if err != nil && len(refs) > 1 {
		err = fmt.Errorf("%w; nothing was removed", err)
	}
	return err
}

// changesAnything reports whether a flag was given, other than the one that says whose rule is meant.
func (cmd *entryCommand) changesAnything() bool {
	return cmd.flags.NFlag() > 1 || cmd.flags.NFlag() == 1 && !cmd.user
}

// subcommandGuesses maps a word that people try as a subcommand to the ending that makes
// "stet rule" or "stet note" the command they meant: "s" gives "stet rules".
var subcommandGuesses = map[string]string{
	"remove": " remove", "rm": " remove", "delete": " remove", "del": " remove", "drop": " remove",
	"edit": " edit", "update": " edit", "change": " edit", "set": " edit",
	"list": "s", "ls": "s", "show": "s", "search": "s",
	"add": "", "new": "", "create": "",
	"help": " --help",
}

// refuseMistypedSubcommand refuses a first argument that is more likely a subcommand than a
// text: any lone word, or a known one in front of at most two more arguments.
func (cmd *entryCommand) refuseMistypedSubcommand(args []string) error {
	word := strings.ToLower(args[0])
	if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || len(args) > 3 || len(word) > 20 {
		return nil
	}
	err := usagef("unknown subcommand %q", args[0])
	guess, known := subcommandGuesses[word]
	if !known {
		guess, known = subcommandGuesses[nearest(word, []string{"remove", "edit", "list", "delete"})]
	}
	switch {
	case known && guess == "s":
		return withHint(err, "did you mean: stet %ss", cmd.kind)
	case known:
		for _, arg := range args[1:] {
			guess += " " + plain.ShellWord(arg)
		}
		return withHint(err, "did you mean: stet %s%s", cmd.kind, guess)
	case len(args) == 1:
		return withHint(err, "a %s is a sentence in quotes; see: stet help %[1]s", cmd.kind)
	}
	return nil
}

// oneText refuses loose words, since a glob that the shell expanded looks the same.
func oneText(args []string) error {
	return withHint(atMost(1, args), "put the text in quotes, and each glob too")
}
