package ops

import (
	"cmp"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/importer"
	"stet/internal/rulebook"
)

// importBudget is how much of a file's delivery an import fills unasked. The rest is for rules to come.
const importBudget = rulebook.Budget * 4 / 5

// leaveOverBudget leaves the new units that would make a delivery hold rules back.
// Those that share their file's scope are taken together or not at all, and the cheapest go first.
func (plan *ImportPlan) leaveOverBudget() {
	type group struct {
		units []*ImportUnit
		rule  canon.Entry // has their scope
		cost  int
	}
	var groups []*group
	byFile := map[*importer.File]*group{}
	for _, u := range plan.Units {
		if !u.Take || u.Rule != nil || !u.Scoped() || u.file.Rules {
			continue
		}
		g := byFile[u.file]
		if g == nil || u.ScopedBy != importer.ByFile {
			g = &group{rule: u.Entry()}
			groups = append(groups, g)
		}
		if u.ScopedBy == importer.ByFile {
			byFile[u.file] = g
		}
		g.units = append(g.units, u)
		g.cost += rulebook.Cost(u.Entry())
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(a.cost, b.cost) })

	room := deliveries{plan: plan, byFile: map[string]int{}, byCommand: map[string]int{}}
	room.addAll(plan.rules)
	for _, g := range groups {
		if room.fits(g.rule, g.cost) {
			room.add(g.rule, g.cost)
			continue
		}
		for _, u := range g.units {
			u.Take, u.Why = false, whyNoRoom
		}
	}
}

// deliveries counts the tokens of the rules that come with each file and each command.
type deliveries struct {
	plan              *ImportPlan
	byFile, byCommand map[string]int
}

func (d deliveries) addAll(rules []canon.Entry) {
	byScope := map[string]int{}
	for _, rule := range rules {
		if rule.Waits() {
			d.add(rule, rulebook.Cost(rule))
		} else if len(rule.Globs) > 0 {
			byScope[strings.Join(rule.Globs, "\n")] += rulebook.Cost(rule)
		}
	}
	for globs, cost := range byScope {
		d.add(canon.Entry{Globs: strings.Split(globs, "\n")}, cost)
	}
}

func (d deliveries) add(rule canon.Entry, cost int) {
	if rule.Waits() {
		for _, pattern := range rule.Commands() {
			d.byCommand[pattern] += cost
		}
		return
	}
	for name := range d.plan.files.Matches(rule.Globs...) {
		d.byFile[name] += cost
	}
}

func (d deliveries) fits(rule canon.Entry, cost int) bool {
	if !rule.Waits() {
		for name := range d.plan.files.Matches(rule.Globs...) {
			if d.byFile[name]+cost > importBudget {
				return false
			}
		}
		return cost <= importBudget
	}
	for _, pattern := range rule.Commands() {
		others := 0
		for other, spent := range d.byCommand {
			if strings.HasPrefix(pattern+" ", other+" ") || strings.HasPrefix(other+" ", pattern+" ") {
				others += spent
			}
		}
		if others > 0 && others+cost > rulebook.Budget { // a rule that is alone is always sent
			return false
		}
	}
	return true
}
