package hookcore

import (
	"maps"
	"slices"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/check"
	"stet/internal/command"
	"stet/internal/plain"
	"stet/internal/rulebook"
	"stet/internal/session"
)

// How a rule stands that the end of a turn must meet.
const (
	stopDue     = iota
	stopRefused // the agent has its one more turn
	stopSettled // until the session changes the rule's files again
)

// atStop says what the session has left undone.
func (s steps) atStop() {
	for _, p := range s.work.allProjects() {
		for _, root := range slices.Sorted(maps.Keys(p.state.Turns)) { // a worktree that the agent has left, too
			if store, err := rulebook.StoreAt(root); err == nil {
				s.work.open(store)
			}
		}
	}
	for _, p := range s.work.projects {
		if !p.state.Turns[p.Root()] && len(p.state.Changed) == 0 {
			continue
		}
		s.endTurn(p)
		for _, rule := range p.stepRules() {
			if p.state.Changed[p.stepKey(rule)] != "" {
				s.reportMissingPartner(p, rule)
				s.reportUnmet(p, rule)
			}
		}
	}
}

// reportMissingPartner says once that a rule's files changed and its partners did not.
func (s steps) reportMissingPartner(p *project, rule canon.Entry) {
	key := p.stepKey(rule)
	name := check.ChangedAlone(p.Store, rule, slices.DeleteFunc([]string{p.state.Changed[key], p.state.ChangedWith[key]}, func(name string) bool { return name == "" }))
	if name == "" || p.state.PartnerReported[key] {
		return
	}
	p.state.PartnerReported[key] = true
	text := plain.Clip(plain.Line(name), 200) + " changed, and nothing in " + agenttext.Globs(rule.With) + " did"
	if p.onlyWarns(rule, agenttext.Rule(rule), "  "+text) {
		return
	} else if !s.out.reachesAgent() {
		s.out.tellPerson(text + ", against " + ruleLabel(rule))
		return
	}
	s.out.add("stet: " + text + ". Make that change too, or tell the person why none is needed:")
	p.cite(rule)
	p.log(session.Stopped, rule, 0, name)
}

// reportUnmet gives the agent one more turn to run what the end of a turn needs, and then tells the person.
func (s steps) reportUnmet(p *project, rule canon.Entry) {
	key := p.stepKey(rule)
	if rule.Needs == "" || !slices.Contains(rule.On, command.Stop) || p.state.Stops[key] == stopSettled {
		return
	}
	text := inBackticks(rule.Needs) + " has not been seen to succeed since " + plain.Clip(plain.Line(p.state.Changed[key]), 200) + " changed"
	switch {
	case s.passed(p, rule) || p.onlyWarns(rule, agenttext.Rule(rule), "  "+text):
		p.state.Stops[key] = stopSettled
	case p.state.Stops[key] == stopDue && s.out.reachesAgent():
		p.state.Stops[key] = stopRefused
		s.out.add("stet: before you stop: " + text + ".")
		p.cite(rule)
		p.log(session.Stopped, rule, 0, command.Stop)
		s.out.add(s.howToRun() + " If it cannot pass, tell the person.")
	default:
		p.state.Stops[key] = stopSettled
		s.out.tellPerson("the agent has stopped, and " + text + ", against " + ruleLabel(rule))
	}
}
