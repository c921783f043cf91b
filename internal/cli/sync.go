package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"stet/internal/agentsmd"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

var syncCommand = command{
	name:    "sync",
	summary: "write the rules into AGENTS.md and the like, or take them out",
	about: `Write the rules that have no globs as a marked block in
AGENTS.md, and in CLAUDE.md unless that imports AGENTS.md. If the
project has files for Cursor, Windsurf or Copilot, each of those gets the rules
with globs, in one file of its own. Any other block is taken out. An
imported rule is left out where the client loads its source anyway.

Every change to a rule syncs too, with the flags of the last stet sync. In a git
clone, a sync also sets up a merge driver, so that blocks do not conflict. A file that
has lost one marker is left alone, and stet exits 1. Links, encodings and line
ends are kept, but a link out of the project is skipped.

Cursor and Copilot load both AGENTS.md and CLAUDE.md, so they read two blocks
unless one file imports the other. Copilot's chat on github.com gets only the
rules with globs.`,
	example: `stet sync --all`,
	setup: func(flags *flagSet) runFunc {
		opts := agentsmd.Options{Budget: rulebook.Budget}
		bind(flags, &opts.All, "all", noValue, "put every rule in AGENTS.md and CLAUDE.md, imported passages too")
		bind(flags, &opts.Budget, "budget", tokensOperand, "the most that one block's rules may cost; those with no globs come first, then the newest")
		check := flags.toggle("check", "for CI: write nothing, list each file as current, outdated or missing, and exit 1 unless all are current")
		asJSON := flags.toggle("json", "with --check: print {files: [{path, status}]}")
		remove := flags.toggle("remove", "take the blocks and the merge driver out, and write .stet/no-sync, which keeps them out until the next stet sync")
		return func(ctx context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return err
			}
			if err := checkBudget(opts.Budget); err != nil {
				return err
			}
			if *remove && flags.NFlag() > 1 {
				return usagef("--remove takes no other flag")
			}
			if *asJSON && !*check {
				return usagef("--json goes only with --check")
			}
			if *check && (flags.Changed("all") || flags.Changed("budget")) {
				return usagef("--check takes neither --all nor --budget; each block is checked with the flags that wrote it")
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			if *check {
				return c.checkSync(p, *asJSON)
			}
			if !*remove {
				results, err := p.Sync(ctx, opts)
				c.printSynced(results)
				return syncHint(err)
			}
			results, err := p.Unsync(ctx)
			c.printSynced(results)
			if agentsmd.FileErrors(err) != nil {
				return withHint(err, "put that right, then run: stet sync --remove")
			}
			return err
		}
	},
}

// checkSync is "stet sync --check".
func (c *console) checkSync(p *ops.Project, asJSON bool) error {
	type file struct {
		Path   string `json:"path"`
		Status string `json:"status"`
	}
	results, err := p.CheckSync()
	if err != nil && agentsmd.FileErrors(err) == nil {
		return err
	}
	files, stale := []file{}, 0
	for _, r := range results {
		status := "current"
		switch r.Change {
		case agentsmd.Unchanged:
		case agentsmd.Created:
			status, stale = "missing", stale+1
		default:
			status, stale = "outdated", stale+1
		}
		files = append(files, file{r.File, status})
	}
	if !asJSON {
		for _, f := range files {
			c.printf("%-9s %s\n", f.Status, f.Path)
		}
	} else if err := c.printJSON(map[string][]file{"files": files}); err != nil {
		return err
	}
	switch {
	case err != nil:
		return syncHint(err)
	case len(results) == 0 && !asJSON:
		c.printf("nothing to check: .stet/no-sync keeps the blocks out, or AGENTS.md links out of the project\n")
	case stale > 0:
		existing := slices.IndexFunc(results, func(r agentsmd.Result) bool { return r.Change != agentsmd.Created })
		command, opts := "stet sync", results[max(existing, 0)].Options
		if opts.All {
			command += " --all"
		}
		if opts.Budget != rulebook.Budget {
			command += " --budget " + strconv.Itoa(opts.Budget)
		}
		return withHint(fmt.Errorf("out of date with .stet/RULES.md: %s", plain.Count(stale, "file")), "run this and commit the result: %s", command)
	}
	return nil
}

func (c *console) printSynced(results []agentsmd.Result) {
	for _, r := range results {
		what, why := r.File, ""
		if r.Change == agentsmd.Removed { // the file itself stays
			what = "stet's block from " + r.File
		}
		if r.HeldBack > 0 {
			why = " (" + plain.Count(r.HeldBack, "rule") + " held back by the budget)"
		} else if r.Change == agentsmd.Skipped {
			why = " (" + r.Why + ")"
		}
		c.printf("%-9s %s%s\n", r.Change, what, why)
	}
}

// syncHint follows an error from writing the generated blocks.
func syncHint(err error) error {
	if agentsmd.FileErrors(err) != nil {
		return withHint(err, "put that right, then run: stet sync")
	}
	return err
}
