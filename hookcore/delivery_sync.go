package hookcore

import (
	"maps"
	"slices"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/client"
	"stet/internal/rulebook"
	"stet/internal/session"
)

// needsBrief reports a context whose start or compaction could not carry the brief.
func (d *delivery) needsBrief(p *project) bool {
	return !p.state.Briefed && (p.state.WasBriefed || d.ev.Late && (d.ev.Kind == client.UserPrompt || d.ev.Agent != ""))
}

// hasStarted reports whether the context has had an event that brings the unscoped rules.
func (d *delivery) hasStarted(p *project) bool {
	return p.state.Briefed || p.state.RulesSeen != "" || p.state.Visiting || d.needsBrief(p)
}

// brief sends what every context starts with: how to take part, and the unscoped
// rules. After a compaction it adds the scoped rules that the context had.
func (d *delivery) brief(p *project) {
	var former map[string]bool
	if !p.state.Briefed || d.ev.Loading == client.Reported { // such a client loads a changed file again on resuming
		d.assumeLoaded(p)
	}
	if !p.state.Briefed { // a resumed conversation still has it
		d.out.add(agenttext.Brief)
		p.log(session.Started, canon.Entry{ID: "-"}, agenttext.Tokens(agenttext.Brief), "")
		p.state.Briefed = true
		former = p.state.FormerRules
	}
	d.syncRules(p, rulesHeading, canon.Filter{Unscoped: true, Refs: former})
}

// sendChanges tells a context how the rules have changed since it was last told.
func (d *delivery) sendChanges(p *project) {
	unscoped := d.hasStarted(p) || d.ev.Kind == client.UserPrompt
	// With no journal yet, whatever rules the context has were given just now.
	if (unscoped || p.state.Exists() && len(p.state.Rules) > 0 || len(p.state.Inherited) > 0) && p.state.RulesSeen != p.book.Stamp() {
		d.syncRules(p, "stet: new or reworded rules to follow:", canon.Filter{Unscoped: unscoped})
	}
}

// syncRules brings the context up to date. It sends the rules that f picks and the
// context lacks, sends again those that were reworded, and withdraws those that were removed.
func (d *delivery) syncRules(p *project, heading string, f canon.Filter) {
	stamp := p.book.Stamp()
	again := f.Refs
	f.Refs = map[string]bool{}
	maps.Copy(f.Refs, again)
	for key := range p.state.Rules {
		f.Refs[idOf(key)] = true
	}
	for id := range p.state.Inherited {
		f.Refs[id] = true
	}
	rules, readable := p.rules(f)
	reworded, withdrawn := d.forgetOutdated(p, rules)
	if !readable { // the other sources still hold, and what cannot be read is not gone
		withdrawn = nil
	}

	// Unscoped rules count against their budget even if the context has them.
	// Otherwise each prompt would bring another budget's worth.
	due, heldBack := rulebook.Fit(slices.DeleteFunc(rules, func(rule canon.Entry) bool {
		return (len(rule.Globs) > 0 || rule.Waits()) && (p.has(rule) || !again[rule.ID] && !reworded[rule.ID])
	}), d.budget)
	due, heldBack = slices.DeleteFunc(due, p.has), slices.DeleteFunc(heldBack, p.has)
	due = slices.DeleteFunc(due, func(rule canon.Entry) bool { return d.hasThroughOther(p, rule) })
	sent := d.send(p, heading, "stet rules", due, len(heldBack))
	if d.withdraw(p, withdrawn) && len(sent) == len(due) && f.Unscoped && readable {
		p.state.RulesSeen = stamp
	}
}

// hasThroughOther reports whether a personal rule has already come with another
// folder of the workspace. If so, it marks the rule as delivered in p too.
func (d *delivery) hasThroughOther(p *project, rule canon.Entry) bool {
	had := rule.Origin == canon.FromUser && slices.ContainsFunc(d.work.roots(), func(other *project) bool { return other.has(rule) })
	if had {
		p.markDelivered(rule, 0)
	}
	return had
}

// forgetOutdated drops from the context the revisions that have been reworded.
// It returns the ids of the reworded rules, and a label for each rule that was removed.
func (d *delivery) forgetOutdated(p *project, rules []canon.Entry) (reworded map[string]bool, gone map[string]string) {
	if len(p.state.Rules)+len(p.state.Inherited) == 0 {
		return nil, nil
	}
	stands := map[string]bool{}
	addAll := func(rules []canon.Entry) {
		for _, rule := range rules {
			stands[rule.ID], stands[revisionKey(rule)] = true, true
		}
	}
	addAll(rules)
	for _, other := range d.work.projects { // a worktree has rules of its own
		if other != p && other.state == p.state {
			theirs, _ := other.book.All()
			addAll(theirs.Entries)
		}
	}
	reworded, gone = map[string]bool{}, maps.Clone(p.state.Inherited)
	for key, label := range p.state.Rules {
		gone[idOf(key)] = label
		if stands[idOf(key)] && !stands[key] {
			reworded[idOf(key)] = true
			delete(p.state.Rules, key) // so it is news again if it changes back
		}
	}
	maps.DeleteFunc(gone, func(id, _ string) bool { return stands[id] })
	return reworded, gone
}

// withdraw takes rules back, and reports whether there was room for them all.
func (d *delivery) withdraw(p *project, labels map[string]string) bool {
	ids := slices.Sorted(maps.Keys(labels))
	lines := make([]string, len(ids))
	for i, id := range ids {
		lines[i] = "- " + labels[id]
	}
	withdrawn := ids[:d.out.list("stet: these rules were withdrawn and no longer apply:", lines)]
	maps.DeleteFunc(p.state.Rules, func(key, _ string) bool { return slices.Contains(withdrawn, idOf(key)) })
	maps.DeleteFunc(p.state.Inherited, func(id, _ string) bool { return slices.Contains(withdrawn, id) })
	return len(withdrawn) == len(ids)
}
