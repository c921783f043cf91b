package cli

import (
	"context"

	"stet/internal/buildinfo"
	"stet/internal/wiring"
)

var versionCommand = command{
	name:    "version",
	summary: "print the version",
	about: `Print the tag that this stet was built from, or else the commit, with "-dirty" if
there were uncommitted changes. Warn if stet-hook or stet-mcp is missing or of another version.`,
	example: `stet version`,
	setup: func(flags *flagSet) runFunc {
		asJSON := flags.toggle("json", "print {version, tag, commit, dirty, programs: [{name, path, version, verified}], problems: [{message, fix}]}")
		return func(ctx context.Context, c *console, args []string) error {
			if !*asJSON {
				return runVersion(ctx, c, args)
			}
			if err := atMost(0, args); err != nil {
				return err
			}
			programs, problems := wiring.Companions(ctx)
			return c.printJSON(struct {
				buildinfo.Info
				Programs []wiring.Program `json:"programs"`
				Problems []wiring.Problem `json:"problems"`
			}{buildinfo.Read(), programs, problems})
		}
	},
}

func runVersion(ctx context.Context, c *console, args []string) error {
	if err := atMost(0, args); err != nil {
		return err
	}
	c.printf("stet %s\n", buildinfo.Version())
	c.warnOfOtherBinaries(ctx)
	return nil
}

// warnOfOtherBinaries says if the other two binaries do not match this one.
func (c *console) warnOfOtherBinaries(ctx context.Context) {
	_, problems := wiring.Companions(ctx)
	c.warnOfProblems(problems)
}
