package cli

import (
	"context"

	"stet/internal/doctor"
	"stet/internal/plain"
)

var doctorCommand = command{
	name:    "doctor",
	summary: "find what has gone out of date, and repair what is safe",
	args:    []operand{{name: "ID", repeats: true, optional: true}},
	about: `Find globs that match nothing, renamed files, stale notes, near-duplicates,
entries lost to a git command, leftovers of merges, rules beyond the budget, old
questions, outdated blocks and broken wiring. Each problem comes with a command
that fixes it. Exit 1 if any remains.`,
	example: `stet doctor --fix`,
	setup: func(flags *flagSet) runFunc {
		fix := flags.toggle("fix", "restore lost entries, follow clear renames, tidy after merges, and sync; it never removes an entry, picks between two edits or discards a question")
		forget := flags.toggle("forget", "give up the lost entries with each ID, or all of them")
		asJSON := flags.toggle("json", "print {problems: [{kind, message, fix, safe, id}], fixed, unchecked}")
		return func(ctx context.Context, c *console, args []string) error {
			if *forget && (*fix || *asJSON) {
				return usagef("--forget takes no other flag")
			} else if *forget {
				return c.forgetLost(ctx, args)
			}
			if len(args) == 1 && args[0] == "fix" {
				return withHint(atMost(0, args), "did you mean: stet doctor --fix")
			} else if err := atMost(0, args); err != nil {
				return err
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			run := doctor.Examine
			if *fix {
				run = doctor.Repair
			}
			report, err := run(ctx, p)
			if report.Problems == nil {
				return err
			}
			if !*asJSON {
				c.printDoctor(report, *fix)
			} else if err := c.printJSON(report); err != nil {
				return err
			}
			if err == nil && len(report.Problems) > 0 {
				return exitStatus(1)
			}
			return err
		}
	},
}

func (c *console) printDoctor(r doctor.Report, fixing bool) {
	const shownOfKind = 20
	for _, text := range r.Unchecked {
		c.warnf("could not check %s", text)
	}
	for _, text := range r.Fixed {
		c.printf("%s %s\n", c.paint(green, "fixed:"), text)
	}
	counts, safe := map[string]int{}, 0
	var cut []string
	for _, p := range r.Problems {
		if p.Safe {
			safe++
		}
		counts[p.Kind]++
		if counts[p.Kind] <= shownOfKind {
			c.printf("%s %s\n    fix: %s\n", c.paint(red, p.Kind+":"), p.Message, p.Fix)
		} else if counts[p.Kind] == shownOfKind+1 {
			cut = append(cut, p.Kind)
		}
	}
	for _, kind := range cut {
		c.printf("%s and %d more; see all with: stet doctor --json\n", c.paint(red, kind+":"), counts[kind]-shownOfKind)
	}
	switch found := plain.Count(len(r.Problems), "problem"); {
	case len(r.Problems) == 0 && len(r.Unchecked) > 0:
		c.printf("nothing found, but %s could not be made\n", plain.Count(len(r.Unchecked), "check"))
	case len(r.Problems) == 0:
		c.printf("no problems\n")
	case safe > 0 && !fixing:
		c.printf("\n%s; stet doctor --fix repairs %d\n", found, safe)
	default:
		c.printf("\n%s\n", found)
	}
}
