package cli

import (
	"context"
	"slices"

	"stet/internal/buildinfo"
	"stet/internal/plain"
	"stet/internal/sweep"
)

var checkFormats = []string{"text", "github", "sarif"}

var checkCommand = command{
	name:    "check",
	summary: "find the lines that break a rule, in CI or before a commit",
	args:    []operand{pathOperand.orMore().orNone()},
	about: `Run the rules' checks over the project, or over each PATH, as the hook does at a
write. Exit 1 if a rule is broken, or if anything could not be checked. A rule
with --warn is printed, and fails nothing.`,
	example: `stet check --base origin/main`,
	setup: func(flags *flagSet) runFunc {
		base := flags.text("base", gitRefOperand, "check only what the working tree has added since it left REF")
		staged := flags.toggle("staged", "check only what the next commit adds")
		preCommit := flags.toggle("pre-commit", "check what the pre-commit framework asks for")
		format := bind(flags, new("text"), "format", oneOf(checkFormats...), "how to print it; github is for annotations")
		asJSON := flags.toggle("json", "print {violations: [{rule, n, path, line, text, message}], files, checks, exceptions, errors}")
		return func(ctx context.Context, c *console, args []string) error {
			switch {
			case flags.Changed("base") && *base == "":
				return usagef("--base needs a branch or a commit, and it is empty")
			case *base != "" && *staged:
				return usagef("give --base or --staged, not both")
			case *preCommit && (*base != "" || *staged):
				return usagef("--pre-commit chooses what to check, so give neither --base nor --staged")
			case !slices.Contains(checkFormats, *format):
				return usagef("--format is text, github or sarif, not %q", *format)
			case *asJSON && flags.Changed("format"):
				return usagef("give --json or --format, not both")
			case *asJSON:
				*format = "json"
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			report, err := sweep.Run(ctx, p.Root(), sweep.Options{Paths: args, Base: *base, Staged: *staged, PreCommit: *preCommit})
			if err != nil {
				return err
			}
			if err := c.printCheckReport(report, *format); err != nil || report.Passed() {
				return err
			}
			return exitStatus(1)
		}
	},
}

func (c *console) printCheckReport(r *sweep.Report, format string) error {
	for _, text := range slices.Concat(r.Warnings, r.Errors) {
		c.warnf("%s", text)
	}
	switch format {
	case "json":
		return c.printJSON(r)
	case "sarif":
		if text := r.LeftOutOfSARIF(); text != "" {
			c.warnf("%s", text)
		}
		c.warnf("%s", r.Summary())
		return c.printJSON(r.SARIF(buildinfo.Version()))
	case "github":
		for _, line := range r.GitHub() {
			c.printf("%s\n", line)
		}
	default:
		for _, v := range r.Violations {
			label := c.paint(red, "rule "+v.Ref+":")
			if v.Warn {
				label = c.paint(faint, "warning: rule "+v.Ref+":")
			}
			c.printf("%s:%d: %s %s\n", sweep.Show(v.Path), v.Line, label, plain.Line(v.Message))
			for _, detail := range v.Details() {
				c.printf("    %s\n", detail)
			}
		}
	}
	c.printf("%s\n", r.Summary())
	return nil
}
