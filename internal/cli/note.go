package cli

import (
	"context"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/plain"
)

var noteCommand = command{
	name:    "note",
	summary: "record, edit or remove a fact about some files",
	args:    []operand{textOperand},
	about: `Record a fact for the next agent that opens a matching file. A note needs --globs,
--on, --error or --replaces. If a note already says the same, that one is shown
and none is added. A question, a TODO or a bare warning is refused.`,
	example: `stet note "prices are in cents" --globs 'billing/**'`,
	setup: func(flags *flagSet) runFunc {
		cmd := newEntryCommand(canon.Note, flags)
		flags.globs(&cmd.globs, "the files that it is about")
		bind(flags, &cmd.anchor, "anchor", operand{name: "CODE"}, "a piece of one of those files: the note follows it when it moves, and is stale once it is gone")
		bind(flags, &cmd.on, "on", commandOperand, "also send it with such a command, as in 'make test'; repeatable")
		bind(flags, &cmd.errorText, "error", textOperand, "also send it when a command's output contains TEXT")
		bind(flags, &cmd.replaces, "replaces", entryOperand(canon.Note), "replace that note, keeping its globs if none are given")
		return cmd.inProject(cmd.add)
	},
}

func (cmd *entryCommand) addNote(ctx context.Context, c *console, p *ops.Project, text string) error {
	switch {
	case cmd.flags.Changed("replaces") && cmd.replaces == "":
		return usagef("--replaces needs a note's number or id")
	case len(cmd.globs)+len(cmd.on) == 0 && cmd.replaces+cmd.errorText == "":
		return withHint(usagef("a note needs --globs, to say which files it is about, or --on or --error"),
			"for example: stet note %s --globs 'src/**'", plain.ShellWord(plain.Clip(plain.Line(text), 200)))
	}
	n, err := p.RecordNote(ctx, ops.NoteInput{Text: text, Globs: cmd.globs, Anchor: cmd.anchor, On: cmd.on, Error: cmd.errorText, Replaces: cmd.replaces})
	if err != nil {
		return err
	}
	if n.Replaced != nil {
		c.warnf("note %s no longer says: %s", n.Ref(), inertNote(*n.Replaced).Text)
	}
	if n.Existed {
		n.Entry = inertNote(n.Entry) // another agent's words
		c.warnf("note %s already says this, so nothing was added", n.Ref())
		flags := "--replaces " + n.ID
		if cmd.anchor != "" {
			flags += " --anchor " + plain.ShellWord(plain.Line(cmd.anchor))
		}
		c.hintf("to supersede it: stet note %s %s", plain.ShellWord(plain.Line(text)), flags)
	}
	c.printEntry("", canon.Note, n.Entry)
	if where := anchorLocation(n.Note); where != "" {
		c.printf("  %s\n", c.paint(faint, where))
	}
	return nil
}
