package cli

import (
	"context"
	"errors"

	"stet/internal/learn"
	"stet/internal/learn/history"
	"stet/internal/learn/mirror"
	"stet/internal/ops"
)

var mirrorCommand = command{
	name:    "mirror",
	summary: "show how you talk to your agents",
	about: `Read your past conversations. Show the wishes that you have repeated and whether
a rule covers each, your corrections over time, and the files that drew the most.
It downloads, sends and writes nothing.`,
	example: `stet mirror`,
	setup: func(flags *flagSet) runFunc {
		from := flags.text("from", dirOperand, "read the *.jsonl files below DIR, or one file, instead")
		asJSON := flags.toggle("json", "print {sessions: [{file, typed}], typed, …}")
		return func(ctx context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return withHint(err, "name a directory with: stet mirror --from DIR")
			} else if *from == "" && flags.Changed("from") {
				return usagef("--from needs a value")
			}
			p, err := mirror.Summarize(ctx, *from, func(warning string) { c.warnf("%s", warning) })
			switch {
			case errors.Is(err, history.ErrNoHistory):
				c.warnf("%s", err)
				c.hintf("if they are elsewhere: stet mirror --from DIR")
			case errors.Is(err, history.ErrFormatMoved):
				return withHint(err, "if these are an agent's conversations, look for a newer stet")
			case err != nil:
				return err
			}
			c.markCovered(p.Wishes)
			if *asJSON {
				return c.printJSON(p)
			} else if p.Typed > 0 {
				c.printMirrorTotals(p)
				c.printWishes(p.Wishes)
				c.printMirrorPeriods(p)
				c.printMirrorFiles(p.Files)
				c.printMirrorPhrases(p.Phrases)
				c.printf("\n%s\n", c.paint(faint, "Corrections are told by their wording, in English, so take them as estimates."))
			}
			return nil
		}
	},
}

// markCovered names the rule, of this project or the person's own, that covers each wish. Without any it marks none.
func (c *console) markCovered(wishes []mirror.Wish) {
	if len(wishes) == 0 {
		return
	}
	if p, err := ops.Open(".", func(string) {}); err == nil {
		learn.MarkCovered(p, wishes)
	}
}
