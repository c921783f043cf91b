package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"stet/internal/importer"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

var importCommand = command{
	name:     "import",
	summary:  "take the rules from other tools' rule files",
	personal: true,
	help: `Usage: stet import [--dry-run] [--json] [FILE...]

Take the rules, with their scopes, from CLAUDE.md, AGENTS.md and the rule files
of Claude Code, Cursor, Copilot and Windsurf, or only from each FILE. What is
not taken is listed with the reason. No source file changes, and a rule that
you already have, reworded or removed is not added again.

    --dry-run  show every rule that would be added, and write nothing
    --json     print {rules: [{source, text, globs}], skipped: [{source, why}]}

    $ stet import --dry-run
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		dryRun, asJSON := flags.Bool("dry-run", false, ""), flags.Bool("json", false, "")
		return func(ctx context.Context, c *console, args []string) error {
			p, err := c.project()
			if err != nil {
				return err
			}
			result, err := p.Import(ctx, args, *dryRun)
			if err != nil {
				return err
			}
			if !*asJSON {
				c.printImport(result, *dryRun)
			} else if err := c.printJSON(result); err != nil {
				return err
			}
			c.adviseImport(result, *dryRun)
			failed := false
			for _, s := range result.Skipped {
				if s.Failed {
					failed = true
					c.warnf("%s was not read: %s", s.Source, s.Why)
				}
			}
			wrote := !*dryRun && len(result.Rules) > 0
			switch {
			case failed:
				if wrote {
					markAgentDeed()
				}
				return exitStatus(1)
			case !wrote:
				return c.madeNoRule()
			}
			return nil
		}
	},
}

// madeNoRule ends a personal command that only looked, so that the person is not told of an agent's deed.
func (c *console) madeNoRule() error { return cmp.Or(c.writeErr, error(exitStatus(0))) }

// shownImports is how many rules an import lists before it only counts them.
const shownImports = 40

func (c *console) printImport(result *ops.Imported, dryRun bool) {
	rules, skips := map[string][]importer.Rule{}, map[string][]importer.Skip{}
	var sources []string
	for _, r := range result.Rules {
		rules[r.Source], sources = append(rules[r.Source], r), append(sources, r.Source)
	}
	for _, s := range result.Skipped {
		skips[s.Source], sources = append(skips[s.Source], s), append(sources, s.Source)
	}
	slices.Sort(sources)
	for _, source := range slices.Compact(sources) {
		taken := rules[source]
		if len(taken) == 0 {
			c.printf("%s\n", c.paint(bold, plain.Line(source)))
		} else {
			c.printf("%s: %s%s\n", c.paint(bold, plain.Line(source)), plain.Count(len(taken), "rule"), c.scopeSuffix(taken[0].Globs, nil))
		}
		if dryRun || len(result.Rules) <= shownImports {
			for _, r := range taken {
				c.printf("  + %s\n", r.Text)
				if dryRun && r.Body != "" {
					c.printf("    %s\n", c.paint(faint, plain.Line(r.Body)))
				}
			}
		}
		c.printSkips(skips[source])
	}
	verb := "imported"
	if dryRun {
		verb = "would import"
	}
	c.printf("%s %s, skipped %d\n", verb, plain.Count(len(result.Rules), "rule"), len(result.Skipped))
}

// printSkips gives each reason one line.
func (c *console) printSkips(skips []importer.Skip) {
	const shownLines = 12
	var reasons []string
	lines := map[string][]string{}
	for _, s := range skips {
		if !slices.Contains(reasons, s.Why) {
			reasons = append(reasons, s.Why)
		}
		if s.Line > 0 {
			lines[s.Why] = append(lines[s.Why], strconv.Itoa(s.Line))
		}
	}
	for _, why := range reasons {
		where := ""
		switch at := lines[why]; {
		case len(at) == 1:
			where = " line " + at[0]
		case len(at) > shownLines:
			where = " lines " + strings.Join(at[:shownLines], ", ") + " and " + strconv.Itoa(len(at)-shownLines) + " more"
		case len(at) > 1:
			where = " lines " + strings.Join(at, ", ")
		}
		c.printf("  %s\n", c.paint(faint, "skipped"+where+": "+why))
	}
}

func (c *console) adviseImport(result *ops.Imported, dryRun bool) {
	if len(result.Rules)+len(result.Skipped) == 0 {
		c.warnf("found no rules to import")
		c.hintf("name a file to read: stet import FILE")
	}
	if result.HeldBack > 0 {
		which := "the unscoped rules"
		if result.HeldBackAt != "" {
			which = "the rules for " + result.HeldBackAt
		}
		c.warnf("a delivery holds %d tokens, so up to %d of %s will be held back", rulebook.Budget, result.HeldBack, which)
		c.hintf("narrow a rule with: stet rule edit N --globs GLOB, or drop it with: stet rule remove N")
	}
	if len(result.Rules) > 0 && !dryRun {
		c.hintf("review them with: stet rules; then pass them to tools without hooks with: stet sync")
	}
}
