package hookcore

import (
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/rulebook"
	"stet/internal/said"
	"stet/internal/session"
)

// Rules also reach a context without the hook: in files of instructions that the
// client loads, and in what stet's own tools and commands print. In doubt the
// hook sends a rule anyway, since a repeat costs less than a gap.

// assumeLoaded counts the rules in the files that the client gives a new context.
// A client that reports its loading does so only after the start.
func (d *delivery) assumeLoaded(p *project) {
	if d.ev.LoadsAtStart == nil {
		return
	}
	for _, name := range d.ev.LoadsAtStart(p.Root()) {
		for _, rule := range p.book.InFile(name) {
			key := revisionKey(rule)
			switch {
			case p.has(rule):
			case d.ev.Loading == client.Certain || p.state.LoadedAtStart[key]:
				p.markDelivered(rule, 0)
			case d.ev.Loading == client.Reported && d.ev.Agent == "": // a subagent gets only what was reported for its session
				p.state.Rules[key], p.state.Assumed[key] = ruleLabel(rule), true
				p.log(session.Delivered, rule, 0, "")
			}
		}
	}
}

// verifyLoaded runs at the first call. Rules that the client was assumed to load,
// but has not reported loading, stop counting as delivered.
func (d *delivery) verifyLoaded(p *project) {
	for key := range p.state.Assumed {
		if !p.state.LoadedAtStart[key] {
			delete(p.state.Rules, key)
			p.state.RulesSeen = ""
		}
	}
	clear(p.state.Assumed)
}

// loaded counts the rules in a file that the client says it has loaded.
func (d *delivery) loaded(path string) {
	for _, f := range d.work.locate(path) {
		for _, rule := range f.project.book.InFile(f.names[0]) {
			p := f.project
			if d.ev.LoadedAtStart {
				p.state.LoadedAtStart[revisionKey(rule)] = true
			}
			if !d.ev.LoadedAtStart || p.state.Briefed { // the start's own hook may be about to empty the context
				p.markDelivered(rule, 0)
			}
		}
	}
}

// leftToClient drops the imported rules whose source file, such as a nested CLAUDE.md,
// the client is about to load along with f. The client has until the batch ends: if it
// has not reported loading the file by then, a later call brings the rules.
//
// After a compaction the client may restore such a file without saying so,
// and then the agent has the rule twice.
func (d *delivery) leftToClient(f file, rules []canon.Entry) []canon.Entry {
	if d.ev.LoadsWithFile == nil {
		return rules
	}
	p, seen, coming := f.project, map[string]bool{}, map[string]bool{}
	for _, rule := range rules {
		missed := p.state.Expected[rule.Source] && !p.state.ExpectedNow[rule.Source]
		if rule.Source != "" && !missed && !seen[rule.Source] && d.ev.LoadsWithFile(p.Root(), rule.Source, f.names[0]) {
			seen[rule.Source] = true
			p.state.Expected[rule.Source] = true
			p.state.ExpectedNow[rule.Source] = true
			for _, said := range p.book.InFile(rule.Source) {
				coming[revisionKey(said)] = true
			}
		}
	}
	return slices.DeleteFunc(rules, func(rule canon.Entry) bool { return len(coming) > 0 && coming[revisionKey(rule)] })
}

// opened counts the rules in a file that was left to the client and that the
// agent has read for itself. The client then neither loads nor reports it.
func (d *delivery) opened(c *call) {
	if d.ev.LoadsWithFile == nil {
		return
	}
	for _, f := range c.readFiles() {
		if !f.project.state.Expected[f.names[0]] {
			continue
		}
		shown := said.Letters(d.ev.Output()) // it may be only a part
		for _, rule := range f.project.book.InFile(f.names[0]) {
			if shown.Has(rule.Text) && shown.Has(rule.Detail()) {
				f.project.markDelivered(rule, 0)
			}
		}
	}
}

// shown counts the entries in the result of a call that ran stet or read its files.
func (d *delivery) shown(c *call) {
	mentions := func(text string) bool { return strings.Contains(text, "stet") }
	inCanon := func(path string) bool { return strings.Contains(path, ".stet") }
	if d.ev.OwnTool == "" && !mentions(d.ev.Command) && !slices.ContainsFunc(c.Reads, inCanon) {
		return
	}
	output := d.ev.Output()
	if output == "" || len(output) > d.ev.ResultLimit {
		return
	}
	shown := rulebook.NewShown(output)
	filter := canon.Filter{Refs: shown.Refs()}
	for _, p := range d.work.onePerJournal() {
		rules, _ := p.rules(filter)
		for _, rule := range rules {
			if shown.Lists(rule) {
				p.markDelivered(rule, 0)
			}
		}
		notes, _ := p.Select(canon.Note, filter)
		for _, note := range notes.Entries {
			if !p.state.Notes[revisionKey(note)] && shown.Lists(note) {
				p.markNoteDelivered(note, 0)
			}
		}
	}
}
