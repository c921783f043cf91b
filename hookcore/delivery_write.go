package hookcore

import (
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/rulebook"
	"stet/internal/session"
)

// What a hook adds to a call reaches the model only with the call's result. So
// a write whose words the agent chose is held until it has read the file's rules.

// rulesForWriting selects the rules on files, and the checks that hold everywhere.
func (d *delivery) rulesForWriting(f file) []canon.Entry {
	rules, _ := f.project.rules(canon.Filter{Names: f.names, Unscoped: d.mayLackUnscoped(f.project), UnscopedChecks: true})
	return rules
}

// mayLackUnscoped is false where the context has read the unscoped rules as
// they stand, or never had a start that could have brought them.
func (d *delivery) mayLackUnscoped(p *project) bool {
	return d.started(p) && (len(p.state.Unread) > 0 || p.state.RulesSeen != p.book.Stamp())
}

// forWriting sends, of rules, those that the context lacks, and holds the call
// if the files that it words have one that the model has not read.
func (d *delivery) forWriting(c *call, f written, rules []canon.Entry) {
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
	waitFor := f.governing(unread, f.worded)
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
		heading, waitFor = bringIntoLine(f.file), f.governing(unread, f.large)
	default:
		waitFor = nil
	}
	if !d.out.heard() {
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

func bringIntoLine(f file) string {
	return "stet: " + f.shown() + " was written before you had read its rules. Check it against them now, and edit it into line:"
}

// hasRead is false for a rule that was sent during this very batch of calls.
func (d *delivery) hasRead(p *project, rule canon.Entry) bool {
	const repeatsToGiveUp = 2
	waiting := d.ev.Batches && p.state.Repeats < repeatsToGiveUp
	return p.has(rule) && (!waiting || !p.state.Unread[wording(rule)])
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

// mayHold reports whether a wait for rules would come to an end, and records it.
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
		p.notify("rules arrive after the write, not before it, because the journal cannot be kept: " + err.Error())
		return false
	}
	p.state.HeldCalls[key]++
	return true
}

// written is the files that a call writes in one project.
type written struct {
	file
	worded []string // the names of those that wait for their rules
	large  []string // and of those that the agent worded too, but that are new and dear to write twice
}

// governing returns those of rules that hold for names.
func (f written) governing(rules []canon.Entry, names []string) []canon.Entry {
	switch len(names) {
	case 0:
		return nil
	case len(f.names):
		return rules
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule canon.Entry) bool { return !f.project.governs(rule, names...) })
}
