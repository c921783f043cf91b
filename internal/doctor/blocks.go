package doctor

import (
	"context"
	"slices"
	"strconv"

	"stet/canon"
	"stet/internal/agentsmd"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

// In JSON, a generated block is called a surface.
const (
	kindStaleBlock   = "stale-surface"
	kindDamagedBlock = "damaged-surface"
)

// checkBlocks finds generated blocks that are out of date, damaged or too small for their rules.
func checkBlocks(_ context.Context, x *exam) {
	if x.failures[canon.Rule] != nil {
		return
	}
	results, err := x.project.CheckSync()
	damaged := agentsmd.FileErrors(err)
	for _, e := range damaged {
		x.add(Problem{Kind: kindDamagedBlock, Fix: x.editFile(e.File)}, "%s cannot be synced: %v", e.File, e.Cause)
	}
	if err != nil && len(damaged) == 0 {
		x.add(Problem{Kind: kindDamagedBlock, Fix: "stet sync"}, "%v", err)
	}
	// Notes alone start a project without writing any block.
	if len(x.entries(canon.Rule)) == 0 && !x.project.HasBlocks(results) {
		return
	}
	for _, r := range results {
		stale := Problem{Kind: kindStaleBlock, Fix: syncCommand(r.Options), Safe: true}
		switch r.Change {
		case agentsmd.Unchanged:
		case agentsmd.Created:
			x.add(stale, "%s is missing; to do without it: stet sync --remove", r.File)
		case agentsmd.Removed, agentsmd.Deleted:
			x.add(stale, "stet's block in %s is not needed there", r.File)
		default:
			x.add(stale, "stet's block in %s is out of date", r.File)
		}
	}
	if slices.ContainsFunc(x.Problems, func(p Problem) bool { return p.Kind == kindBudget }) {
		return // a larger block is no cure for that
	}
	for _, r := range results {
		if r.HeldBack > 0 {
			x.add(Problem{Kind: kindBudget, Fix: syncCommand(agentsmd.Options{All: r.Options.All, Budget: x.tokensOfAllRules()})},
				"the block in %s leaves out %s, for a budget of %d tokens", r.File, plain.Count(r.HeldBack, "rule"), r.Options.Budget)
		}
	}
}

// tokensOfAllRules returns a budget that holds every rule, rounded up to a multiple of 500.
func (x *exam) tokensOfAllRules() int {
	tokens := 0
	for _, e := range x.entries(canon.Rule) {
		tokens += rulebook.Cost(e)
	}
	return (tokens/500 + 1) * 500
}

func syncCommand(opts agentsmd.Options) string {
	command := "stet sync"
	if opts.All {
		command += " --all"
	}
	if opts.Budget != rulebook.Budget {
		command += " --budget " + strconv.Itoa(opts.Budget)
	}
	return command
}
