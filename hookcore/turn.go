package hookcore

import (
	"time"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/safefile"
)

// A turn is the handling of one event, and puts its parts together. Deciding
// only gathers what to say; nothing is recorded until the reply is out.
type turn struct {
	ev       *client.Event
	progress *progress
	out      *reply
	work     *workspace
	call     *call

	gate     gate
	guard    guard
	checks   checks
	delivery delivery
	verdicts verdicts
	watcher  watcher
}

func newTurn(ev *client.Event, budget int, reached *progress) *turn {
	out := &reply{mute: ev.Mute}
	work := &workspace{ev: ev, out: out, links: safefile.Resolver{}, around: map[string][]*canon.Store{}}
	c := &call{Effects: ev.Does, ev: ev, work: work}
	began := time.Now()
	return &turn{
		ev: ev, progress: reached, out: out, work: work, call: c,
		gate:     gate{call: c, work: work, out: out, began: began},
		guard:    guard{call: c, work: work, out: out, canAsk: ev.CanAsk},
		checks:   checks{call: c, out: out, canAsk: ev.CanAsk},
		delivery: delivery{ev: ev, work: work, out: out, budget: budget},
		verdicts: verdicts{ev: ev, out: out},
		watcher:  watcher{ev: ev, call: c, work: work, out: out, began: began, progress: reached},
	}
}

func (t *turn) steps() steps { return steps{&t.watcher, &t.gate} }

func (t *turn) decide() {
	t.noticeCompaction()
	switch t.ev.Kind {
	case client.SessionStart, client.SubagentStart:
		t.onStart()
	case client.InstructionsLoaded:
		t.delivery.loaded(t.ev.LoadedFile)
	case client.UserPrompt:
		t.onPrompt()
	case client.PreTool:
		t.onPreTool()
	case client.Expansion:
		t.onExpansion()
	case client.PostTool, client.ToolFailed:
		t.onPostTool()
	case client.BatchEnd:
		t.onBatchEnd()
	case client.PreCompact, client.PostCompact:
		t.onCompact()
	case client.Stop:
		t.onStop()
	case client.SessionEnd:
		t.onEnd()
	case client.ConfigChange:
		t.onConfigChange()
	}
	t.reportLosses()
	t.tellTurnedOff()
	t.passOn()
}

// catchUp adds, to a reply during a batch of calls, the verdicts and changed
// rules that the context has yet to hear of.
func (t *turn) catchUp() {
	if !t.out.heard() {
		return
	}
	for i, p := range t.work.onePerJournal() {
		// Calls overlap, and would each say it. The end of their batch comes once, and as soon.
		if t.ev.Tool != "" && t.ev.Batches && !t.ev.Late && p.state.BatchesEnd {
			continue
		}
		if i == 0 || p.state == t.work.projects[0].state || len(p.state.Questions) > 0 {
			t.verdicts.send(p)
		}
		t.delivery.withdrawQuotes(p)
		t.delivery.sendChanges(p)
	}
}

// passOn puts off a message that would be lost, or adds those that were put off.
func (t *turn) passOn() {
	for _, p := range t.work.projects {
		switch {
		case !t.out.heard() && len(t.out.lines) > 0:
			p.putOff(t.out.String())
			t.out.message = message{}
		case p.state.Untold != "" && t.out.heard() && (t.ev.Kind == client.UserPrompt || t.ev.Late && t.ev.Kind == client.PostTool):
			t.out.add(p.state.Untold)
			p.state.Untold = ""
		}
	}
}

// commit records what the reply has told.
func (t *turn) commit() {
	t.work.commit()
	for _, fn := range t.out.afterSending {
		fn()
	}
}
