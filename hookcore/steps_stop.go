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
	for _, p := range s.work.everywhere() {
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
				s.tellAlone(p, rule)
				s.tellUnmet(p, rule)
			}
		}
	}
}

// tellAlone says once that a rule's files changed and its partners did not.
func (s steps) tellAlone(p *project, rule canon.Entry) {
	key := p.stepKey(rule)
	name := check.ChangedAlone(p.Store, rule, slices.DeleteFunc([]string{p.state.Changed[key], p.state.ChangedWith[key]}, func(name string) bool { return name == "" }))
	if name == "" || p.state.ToldAlone[key] {
		return
	}
	p.state.ToldAlone[key] = true
	text := plain.Clip(plain.Line(name), 200) + " changed, and nothing in " + agenttext.Globs(rule.With) + " did"
	if p.onlyWarns(rule, agenttext.Rule(rule), "  "+text) {
		return
	} else if !s.out.heard() {
		s.out.tell(text + ", against " + ruleLabel(rule))
		return
	}
	s.out.add("stet: " + text + ". Make that change too, or tell the person why none is needed:")
	p.quote(rule)
	p.log(session.Stopped, rule, 0, name)
}

// tellUnmet gives the agent one more turn to run what the end of a turn needs, and then tells the person.
func (s steps) tellUnmet(p *project, rule canon.Entry) {
	key := p.stepKey(rule)
	if rule.Needs == "" || !slices.Contains(rule.On, command.Stop) || p.state.Stops[key] == stopSettled {
		return
	}
	text := quoted(rule.Needs) + " has not been seen to succeed since " + plain.Clip(plain.Line(p.state.Changed[key]), 200) + " changed"
	switch {
	case s.passed(p, rule) || p.onlyWarns(rule, agenttext.Rule(rule), "  "+text):
		p.state.Stops[key] = stopSettled
	case p.state.Stops[key] == stopDue && s.out.heard():
		p.state.Stops[key] = stopRefused
		s.out.add("stet: before you stop: " + text + ".")
		p.quote(rule)
		p.log(session.Stopped, rule, 0, command.Stop)
		s.out.add(s.howToRun() + " If it cannot pass, tell the person.")
	default:
		p.state.Stops[key] = stopSettled
		s.out.tell("the agent has stopped, and " + text + ", against " + ruleLabel(rule))
	}
}
