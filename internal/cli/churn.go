package cli

import (
	"context"

	"stet/internal/plain"
	"stet/internal/session"
)

var churnCommand = command{
	name:    "churn",
	summary: "show the files that you keep asking agents to redo",
	about: `For each file, count the separate instructions of yours under which an agent
wrote it, over the last day's sessions. A high count suggests a missing rule.`,
	example: `stet churn --threshold 2`,
	setup: func(flags *flagSet) runFunc {
		threshold := bind(flags, new(session.ChurnThreshold), "threshold", numberOperand, "show files with at least N")
		asJSON := flags.toggle("json", "print {files: [{path, count, instructions, glob}]}")
		return func(_ context.Context, c *console, args []string) error {
			if *threshold < 1 {
				return usagef("--threshold needs a number above 0")
			} else if err := atMost(0, args); err != nil {
				return err
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			files := p.Churn(*threshold)
			if *asJSON {
				return c.printJSON(map[string]any{"files": files})
			}
			for _, f := range files {
				c.printf("%3d  %s\n", f.Count, c.paint(bold, plain.Line(f.Path)))
				for _, words := range f.Instructions[max(0, f.Count-5):] {
					c.printf("       “%s”\n", plain.Line(words))
				}
			}
			if len(files) == 0 {
				c.warnf("no file was revised under %s or more", plain.Count(*threshold, "instruction"))
			} else {
				c.hintf(`if they share a preference: stet rule "…" --globs %s`, plain.ShellWord(files[0].Glob))
			}
			return nil
		}
	},
}
