package hookcore

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/command"
	"stet/internal/rulebook"
	"stet/internal/session"
	"stet/internal/shell"
)

// forCommands sends the rules that come before a call's commands, and holds the
// call, as [delivery.forWriting] holds a write, if the model has not read one.
func (d *delivery) forCommands(s projectCommands) {
	p := s.project
	written := sync.OnceValue(func() []string { return session.Written(p.StateDir(), d.ev.Session) })
	var before shell.Call
	rules := slices.DeleteFunc(slices.Clone(s.rules), func(rule canon.Entry) bool {
		calls := command.Matching(rule.On, s.calls)
		if len(calls) == 0 {
			return true
		}
		// A commit or a test run concerns the files that were changed, though it names none.
		if !slices.ContainsFunc(calls, func(call shell.Call) bool { return p.reaches(rule, call) }) && !p.governs(rule, written()...) {
			return true
		}
		before = calls[0]
		return false
	})
	// Only the first budget's worth holds a call. Later calls bring the rest.
	waitFor, _ := rulebook.Fit(rules, d.budget)
	// A rule that needs a command holds nothing here: steps.refuses has already found its need met.
	waitFor = slices.DeleteFunc(waitFor, func(rule canon.Entry) bool { return d.hasRead(p, rule) || rule.Needs != "" })
	due, heldBack := rulebook.Fit(slices.DeleteFunc(rules, p.has), d.budget)
	heading := rulesHeading
	holds := len(waitFor) > 0 && !d.out.deny && d.mayHold(p, waitFor)
	switch {
	case holds:
		d.out.deny = true
		heading = "stet: no part of the command ran. This is a reminder, not a violation: apply these rules to " + agenttext.Enclosed(shownCall(before)) + ", then repeat the call:"
		for _, rule := range waitFor {
			p.log(session.Held, rule, 0, before.Program)
		}
	case d.out.deny:
		heading = "stet: apply these rules too:"
	case !d.out.reachesAgent():
		return
	}
	justSent := d.justSent(p, waitFor)
	if sent := d.send(p, heading, "stet rules", due, len(heldBack)); len(sent) == 0 && holds {
		d.out.add(heading)
	}
	if holds && justSent != "" {
		d.out.add(justSent)
	}
}

// sendCommandNotes sends the notes that come with a call's commands.
func (d *delivery) sendCommandNotes(s projectCommands) {
	d.sendTriggeredNotes(s.project, s.filter(), "this command", func(note canon.Entry) bool { return len(command.Matching(note.On, s.calls)) > 0 })
}

// sendErrorNotes sends the notes whose error is in a finished command's output.
func (d *delivery) sendErrorNotes(p *project) {
	fold := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	output := sync.OnceValue(func() string { return fold(colours().ReplaceAllString(d.ev.Output(), "")) })
	holds := func(text []byte) bool { return strings.Contains(output(), fold(string(text))) }
	// Output that has the note's own words is a listing of it.
	d.sendTriggeredNotes(p, canon.Filter{Errors: holds}, "this output", func(note canon.Entry) bool { return !holds([]byte(note.Text)) })
}

func (d *delivery) sendTriggeredNotes(p *project, f canon.Filter, about string, due func(canon.Entry) bool) {
	list, err := p.Select(canon.Note, f)
	p.report(canon.Note, list, err)
	notes := slices.DeleteFunc(list.Entries, func(note canon.Entry) bool { return p.state.Notes[revisionKey(note)] || !due(note) })
	var lines []string
	// These do not count against a context's notes: each answers something that has just happened.
	for _, note := range notes[:min(len(notes), agenttext.NotesPerFile)] {
		lines = append(lines, agenttext.Note(note))
	}
	n := d.out.list("stet: notes on "+about+" ("+agenttext.NotesHeading+"):", lines)
	for i, note := range notes[:n] {
		p.markNoteDelivered(note, agenttext.Tokens(lines[i]))
	}
	d.countHeldBack(p, canon.Note, "stet notes", len(notes)-n)
}

var colours = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\x1b\\[[0-9;]*m") // stet-allow 1: compiled on first use
})
