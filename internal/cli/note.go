package cli

import (
	"context"

	"github.com/spf13/pflag"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/plain"
)

var noteCommand = command{
	name:    "note",
	summary: "record, edit or remove a fact about some files",
	help: `Usage: stet note TEXT --globs GLOB [--anchor CODE]
       stet note TEXT --on COMMAND | --error TEXT
       stet note TEXT --replaces N [--globs GLOB] [--anchor CODE]
       stet note edit N [TEXT] [--globs GLOB] [--anchor CODE]
       stet note remove N

Record a fact for the next agent that opens a matching file. N is a note's
number or id. If a note says it already, that one is shown and none is added.

    --globs GLOB   the files it is about, from the project's root; repeat the
                   flag or use commas; !GLOB excludes
    --anchor CODE  a piece of one of those files: the note follows it when it
                   moves, and is stale once it is gone; '' clears it in an edit
    --on COMMAND   also send it with such a command, as in 'make test'; repeat
                   the flag for more; needs no globs
    --error TEXT   also send it when a command's output holds this; likewise
    --replaces N   supersede that note, keeping its globs if none are given

    $ stet note "prices are in cents" --globs 'billing/**'
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		cmd := newEntryCommand(canon.Note, flags)
		flags.StringVar(&cmd.anchor, "anchor", "", "")
		flags.StringArrayVar(&cmd.on, "on", nil, "")
		flags.StringVar(&cmd.errorText, "error", "", "")
		flags.StringVar(&cmd.replaces, "replaces", "", "")
		return cmd.run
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
	if where := whereabouts(n.Note); where != "" {
		c.printf("  %s\n", c.paint(faint, where))
	}
	return nil
}
