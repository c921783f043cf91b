package hookcore

import (
	"slices"
	"strings"

	"stet/internal/plain"
)

// Clients differ in which replies reach their model. What a reply cannot carry
// is not counted as sent, and comes with the first one that can.

// heard reports whether the agent would get this reply's message.
func (t *turn) heard() bool { return !t.mute || t.deny }

// needsBrief reports a context whose start or compaction could not carry the brief.
func (t *turn) needsBrief(p *project) bool {
	return p.told.Get(keyBriefed) == "" && (p.told.Former(keyBriefed) != "" || t.late && (t.kind == userPrompt || t.agent != ""))
}

// deliverLate sends with a call's result what could not be sent before it.
func (t *turn) deliverLate() {
	if !t.late || !t.heard() {
		return
	}
	if p := t.home(); p != nil && t.needsBrief(p) {
		t.brief(p)
	}
	t.readCommand()
	writes, reads := t.touched()
	t.deliver(nil, slices.Concat(writes, reads))
}

// putOff keeps a line for the next reply that the agent hears.
func (p *project) putOff(line string) {
	p.told.Keep(keyUntold, plain.Clip(strings.TrimSpace(p.told.Kept(keyUntold)+" "+line), 2000))
}

// passOn puts off a message that would be lost, or adds those that were put off.
func (t *turn) passOn() {
	for _, p := range t.projects {
		switch untold := p.told.Kept(keyUntold); {
		case !t.heard() && len(t.message.lines) > 0:
			p.putOff(t.message.String())
			t.message = message{}
		case untold != "" && t.heard() && (t.kind == userPrompt || t.late && t.kind == postTool):
			t.message.add(untold)
			p.told.Keep(keyUntold, "")
		}
	}
}
