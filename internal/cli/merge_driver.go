package cli

import (
	"context"
	"os"
	"strconv"
	"strings"

	"stet/internal/agentsmd"
)

// mergeDriverCommand is for git, and so is not in the table.
var mergeDriverCommand = command{
	name: "merge-driver",
	args: []operand{{name: "BASE"}, {name: "OURS"}, {name: "THEIRS"}, {name: "MARKER-SIZE"}, {name: "BASE-LABEL OUR-LABEL THEIR-LABEL", optional: true}},
	about: `Merge three versions of a file that stet writes into OURS. Git runs this, and
stet sync sets it up.`,
	raw: func(ctx context.Context, c *console, args []string) error {
		if len(args) != 4 && len(args) != 7 {
			return usagef("merge-driver takes three files and a marker size")
		}
		size, err := strconv.Atoi(args[3])
		if err != nil || size < 1 {
			return usagef("the marker size must be a whole number, not %q", args[3])
		}
		side := func(i int) agentsmd.Side {
			if len(args) == 4 || strings.HasPrefix(args[4+i], "%") { // git before 2.44 fills in no labels
				return agentsmd.Side{Path: args[i]}
			}
			return agentsmd.Side{Path: args[i], Label: args[4+i]}
		}
		clean := true
		if agentsmd.IsCanon(os.Getenv("STET_MERGING")) {
			err = agentsmd.MergeCanon(ctx, side(0), side(1), side(2))
		} else {
			clean, err = agentsmd.Merge(ctx, side(0), side(1), side(2), size)
		}
		if err != nil {
			return err
		}
		if !clean {
			c.printf("%s\n", agentsmd.DriverConflict)
			return exitStatus(1)
		}
		c.printf("%s\n", agentsmd.DriverMerged)
		return nil
	},
}
