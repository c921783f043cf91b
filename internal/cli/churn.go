package cli

import (
	"context"

	"github.com/spf13/pflag"

	"stet/internal/plain"
	"stet/internal/session"
)

var churnCommand = command{
	name:    "churn",
	summary: "show the files that you keep having revised",
	help: `Usage: stet churn [--threshold N] [--json]

Count the separate instructions that you typed and under which each file was
written, over the last day's sessions. A high count suggests a missing rule.

    --threshold N  show files with at least N (default 3)
    --json         print {files: [{path, count, instructions, glob}]}

    $ stet churn --threshold 2
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		threshold, asJSON := flags.Int("threshold", session.ChurnThreshold, ""), flags.Bool("json", false, "")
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
