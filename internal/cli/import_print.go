package cli

import (
	"fmt"
	"slices"
	"strings"

	"stet/internal/field"
	"stet/internal/importer"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

// shownImports is how many rules an import lists before it only counts them.
const shownImports = 40

func (c *console) printImport(result *ops.Imported, dryRun, move bool) {
	rules, skips, accounts := map[string][]ops.ImportedRule{}, map[string][]importer.Skip{}, map[string]ops.ImportedFile{}
	var sources []string
	updated := 0
	for _, r := range result.Rules {
		rules[r.Source] = append(rules[r.Source], r)
		if r.Updates != "" {
			updated++
		}
	}
	for _, s := range result.Skipped {
		skips[s.Source], sources = append(skips[s.Source], s), append(sources, s.Source)
	}
	for _, f := range result.Files {
		accounts[f.Source] = f
		if len(rules[f.Source]) > 0 {
			sources = append(sources, f.Source)
		}
	}
	slices.Sort(sources)
	for _, source := range slices.Compact(sources) {
		summary := ""
		if f, read := accounts[source]; read {
			summary = fmt.Sprintf(": %s, %d of %s taken", plain.Count(len(rules[source]), "rule"), f.Taken, plain.Count(f.Lines, "line"))
		}
		c.printf("%s%s\n", c.paint(bold, plain.Line(source)), summary)
		for _, r := range rules[source] {
			if dryRun || len(result.Rules) <= shownImports || r.Flags != "" {
				c.printImported(r, dryRun)
			}
		}
		c.printSkips(skips[source], rules[source])
	}

	verb := "imported"
	if dryRun {
		verb = "would import"
	}
	counted := plain.Count(len(result.Rules)-updated, "rule")
	if updated > 0 {
		counted += " and " + plain.Count(updated, "update")
	}
	c.printf("%s %s, skipped %d\n", verb, counted, len(result.Skipped))
	if move {
		c.printf("resident instructions: about %d tokens before, %d after\n", result.Resident.Before, result.Resident.After)
	}
}

func (c *console) printImported(r ops.ImportedRule, whole bool) {
	e, sign := r.Entry(), "+"
	if r.Updates != "" {
		sign = "~ rule " + r.Updates + ":"
	}
	c.printf("  %s %s%s\n", sign, plain.Clip(plain.Line(e.Text), 200), c.scopeSuffix(e.Globs, nil))
	if whole {
		c.printBody("    ", e)
	} else if e.Text == r.Above { // it shares its headings with others
		c.printf("    %s\n", plain.Clip(plain.Line(r.Text), 100))
	}
	c.printFields("    ", e.Fields().Only(field.Term), plain.Text)
	if r.Flags != "" {
		c.printf("    %s\n", r.Flags)
	}
}

// printSkips gives each reason one line, on which units that follow one another are one range.
func (c *console) printSkips(skips []importer.Skip, taken []ops.ImportedRule) {
	const shownRanges = 8
	var reasons []string
	ranges := map[string][][2]int{}
	for i, s := range skips {
		at := ranges[s.Why]
		if at == nil {
			reasons = append(reasons, s.Why)
		}
		between := func(r ops.ImportedRule) bool { return skips[i-1].Last < r.Line && r.Line < s.Line }
		if i > 0 && skips[i-1].Why == s.Why && !slices.ContainsFunc(taken, between) {
			at[len(at)-1][1] = s.Last
		} else {
			ranges[s.Why] = append(at, [2]int{s.Line, s.Last})
		}
	}
	for _, why := range reasons {
		at := ranges[why]
		var shown []string
		for _, r := range at[:min(len(at), shownRanges)] {
			shown = append(shown, lineRange(r[0], r[1]))
		}
		where := "left lines " + strings.Join(shown, ", ")
		switch {
		case at[0][0] == 0:
			where = "skipped"
		case len(at) == 1 && at[0][0] == at[0][1]:
			where = "left line " + shown[0]
		case len(at) > shownRanges:
			where += fmt.Sprintf(" and %d more places", len(at)-shownRanges)
		}
		c.printf("  %s\n", c.paint(faint, where+": "+why))
	}
}

func lineRange(first, last int) string {
	if first == last {
		return fmt.Sprint(first)
	}
	return fmt.Sprint(first, "-", last)
}

func (c *console) adviseImport(plan *ops.ImportPlan, result *ops.Imported, dryRun bool) {
	if len(result.Rules)+len(result.Skipped) == 0 {
		c.warnf("found no rules to import")
		c.hintf("name a file to read: stet import FILE")
	}
	for _, e := range plan.Orphans {
		c.warnf("%s no longer has rule %s; remove it with: stet rule remove %[2]s, or keep it with: stet rule edit %[2]s --untie", e.Source, e.Ref())
	}
	if len(result.Unhooked) > 0 {
		c.warnf("without stet's hooks, these clients lose what was moved, and have only the pointer: %s", strings.Join(result.Unhooked, ", "))
	}
	if result.HeldBack > 0 {
		which := "the unscoped rules"
		if result.HeldBackAt != "" {
			which = "the rules for " + result.HeldBackAt
		}
		c.warnf("a delivery holds %d tokens, so up to %d of %s will be held back", rulebook.Budget, result.HeldBack, which)
		c.hintf("narrow a rule with: stet rule edit N --globs GLOB, or drop some with: stet rule remove N M")
	}
	var unread, clients []string
	for _, f := range result.Files {
		if len(f.Unread) > 0 {
			unread, clients = append(unread, plain.ShellWord(f.Source)), append(clients, f.Unread...)
		}
	}
	slices.Sort(clients)
	if len(unread) > 0 {
		c.hintf("some text with no scope is in files that are not read by %s; to give it to them too: stet import --all %s",
			strings.Join(slices.Compact(clients), ", "), strings.Join(unread, " "))
	}
	if result.OutOfRoom {
		c.hintf("what has no room still reaches the clients that read its file; narrower scopes make room, from a review or from: stet import --brain claude")
	}
	if !dryRun && slices.ContainsFunc(result.Rules, func(r ops.ImportedRule) bool { return !r.Scoped() || r.Entry().Passage == "" }) {
		c.hintf("pass them to clients without hooks with: stet sync")
	}
	if len(result.Rules) > 0 && !dryRun {
		c.hintf("see them with: stet rules; take the import back with: stet import --undo")
	}
}
