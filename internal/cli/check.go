package cli

import (
	"context"
	"slices"

	"github.com/spf13/pflag"

	"stet/internal/buildinfo"
	"stet/internal/plain"
	"stet/internal/sweep"
)

var checkFormats = []string{"text", "github", "sarif"}

var checkCommand = command{
	name:    "check",
	summary: "find the lines that break a rule's check, for CI",
	help: `Usage: stet check [PATH...] [--base REF | --staged | --pre-commit]
                  [--format FORMAT] [--json]

Run the rules' patterns over the project, or over the given paths, as the hook
does at a write. Exit 1 if a rule is broken, or if anything could not be checked.
A rule with --warn is printed, and fails nothing.

    --base REF       only what the working tree adds since it left REF
    --staged         only what the next commit adds
    --pre-commit     as the pre-commit framework asks: what is staged at a
                     commit, and whole files under --all-files
    --format FORMAT  text, github (annotations) or sarif
    --json           print {violations: [{rule, n, path, line, text, message}],
                     files, checks, exceptions, errors}

    $ stet check --base origin/main
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		base, staged := flags.String("base", "", ""), flags.Bool("staged", false, "")
		preCommit := flags.Bool("pre-commit", false, "")
		format, asJSON := flags.String("format", "text", ""), flags.Bool("json", false, "")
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
			if err := c.printSweep(report, *format); err != nil || report.Passed() {
				return err
			}
			return exitStatus(1)
		}
	},
}

func (c *console) printSweep(r *sweep.Report, format string) error {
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
