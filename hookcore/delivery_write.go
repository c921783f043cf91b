package hookcore

import (
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/rulebook"
	"stet/internal/session"
)

// What a hook adds to a call reaches the model only with the call's result. So
// a write whose text the agent chose is held until the model has read the file's rules.

// rulesForWriting selects the rules on files, and the checks that hold everywhere.
func (d *delivery) rulesForWriting(f file) []canon.Entry {
	rules, _ := f.project.rules(canon.Filter{Names: f.names, Unscoped: d.mayLackUnscoped(f.project), UnscopedChecks: true})
	return rules
}

// mayLackUnscoped reports whether a write must also bring the unscoped rules. It need
// not if the context has read them as they are now, or has had no event that brings them.
func (d *delivery) mayLackUnscoped(p *project) bool {
	return d.hasStarted(p) && (len(p.state.Unread) > 0 || p.state.RulesSeen != p.book.Stamp())
}

// forWriting sends those of rules that the context lacks. It holds the call if
// the agent authors a file that has a rule which the model has not read.
func (d *delivery) forWriting(c *call, f projectWrites, rules []canon.Entry) {
	p := f.project
	if !d.mayLackUnscoped(p) {
		rules = slices.DeleteFunc(rules, func(rule canon.Entry) bool { return len(rule.Globs) == 0 })
	}
	first, _ := rulebook.Fit(rules, d.budget)
	// Later calls on a file bring more of its rules. Unscoped ones have only the one budget.
	due, heldBack := rulebook.Fit(slices.DeleteFunc(rules, func(rule canon.Entry) bool {
		return p.has(rule) || len(rule.Globs) == 0 && !slices.ContainsFunc(first, func(e canon.Entry) bool { return e.ID == rule.ID })
	}), d.budget)

	unread := slices.DeleteFunc(first, func(rule canon.Entry) bool { return d.hasRead(p, rule) })
	waitFor := f.governing(unread, f.authored)
	holds := len(waitFor) > 0 && !d.out.deny && d.mayHold(p, waitFor)

	heading := rulesHeading
	switch {
	case holds:
		d.out.deny = true
		heading = "stet: " + f.shown() + " was not written" + c.nothingRan() + ". This is a reminder, not a violation: apply these rules, then repeat the call:"
		for _, rule := range waitFor {
			p.log(session.Held, rule, 0, f.names[0])
		}
	case d.out.deny:
		heading = "stet: apply these rules too:"
	case len(f.governing(unread, f.large)) > 0:
		heading, waitFor = checkWrittenHeading(f.file), f.governing(unread, f.large)
	default:
		waitFor = nil
	}
	if !d.out.reachesAgent() {
		return
	}
	justSent := d.justSent(p, waitFor)
	if sent := d.send(p, heading, f.command("rules"), due, len(heldBack)); len(sent) == 0 && (holds || justSent != "") {
		d.out.add(heading)
	}
	if justSent != "" {
		d.out.add(justSent)
	}
}

func checkWrittenHeading(f file) string {
	return "stet: " + f.shown() + " was written before you had read its rules. Check it against them now, and edit it into line:"
}

// hasRead is false for a rule that was sent during this very batch of calls.
func (d *delivery) hasRead(p *project, rule canon.Entry) bool {
	const repeatsToGiveUp = 2
	waiting := d.ev.Batches && p.state.Repeats < repeatsToGiveUp
	return p.has(rule) && (!waiting || !p.state.Unread[revisionKey(rule)])
}

// justSent points to those of rules that an earlier call of the batch brought.
func (d *delivery) justSent(p *project, rules []canon.Entry) string {
	var refs []string
	for _, rule := range rules {
		if p.has(rule) {
			refs = append(refs, "rule "+rule.Ref())
		}
	}
	if len(refs) == 0 {
		return ""
	}
	return "- " + strings.Join(refs, ", ") + ", as sent with an earlier call of this batch"
}

// mayHold reports whether the call can be held for rules without being held for
// ever. If so, it counts the hold.
func (d *delivery) mayHold(p *project, rules []canon.Entry) bool {
	key := session.Digest(d.ev.Input)
	times := p.state.HeldCalls[key]
	allSent := !slices.ContainsFunc(rules, func(rule canon.Entry) bool { return !p.has(rule) })
	// The same call again, and no batch has ended. Either the model sent it twice
	// or that event is not wired, and then waiting would keep the write out for ever.
	if allSent && (times > 1 || times == 1 && !p.state.BatchesEnd && d.ev.Batch == "") {
		p.state.Repeats++
		return false
	}
	if err := p.state.Writable(); err != nil {
		p.tellOnce("rules arrive after the write, not before it, because the journal cannot be kept: " + err.Error())
		return false
	}
	p.state.HeldCalls[key]++
	return true
}

// projectWrites holds the files that a call writes in one project.
type projectWrites struct {
	file
	authored []string // the names of those that wait for their rules
	large    []string // the names of large new files, which do not wait since they are costly to write twice
}

// governing returns those of rules that hold for names.
func (f projectWrites) governing(rules []canon.Entry, names []string) []canon.Entry {
	switch len(names) {
	case 0:
		return nil
	case len(f.names):
		return rules
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule canon.Entry) bool { return !f.project.governs(rule, names...) })
}
