package hookcore

import (
	"time"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/safefile"
)

// A handler answers one event. It holds the parts that decide: the gate, the guard,
// the checks, the delivery and the verdicts. Deciding only gathers what to say;
// nothing is recorded until the reply is out.
type handler struct {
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

func newHandler(ev *client.Event, budget int, reached *progress) *handler {
	out := &reply{mute: ev.Mute}
	work := &workspace{ev: ev, out: out, links: safefile.Resolver{}, around: map[string][]*canon.Store{}}
	c := &call{Effects: ev.Does, ev: ev, work: work}
	began := time.Now()
	return &handler{
		ev: ev, progress: reached, out: out, work: work, call: c,
		gate:     gate{call: c, work: work, out: out, began: began},
		guard:    guard{call: c, work: work, out: out, canAsk: ev.CanAsk},
		checks:   checks{call: c, out: out, canAsk: ev.CanAsk},
		delivery: delivery{ev: ev, work: work, out: out, budget: budget},
		verdicts: verdicts{ev: ev, out: out},
		watcher:  watcher{ev: ev, call: c, work: work, out: out, began: began, progress: reached},
	}
}

func (h *handler) steps() steps { return steps{&h.watcher, &h.gate} }

// decide fills in the reply to the event.
func (h *handler) decide() {
	h.noticeCompaction()
	switch h.ev.Kind {
	case client.SessionStart, client.SubagentStart:
		h.onStart()
	case client.InstructionsLoaded:
		h.delivery.loaded(h.ev.LoadedFile)
	case client.UserPrompt:
		h.onPrompt()
	case client.PreTool:
		h.onPreTool()
	case client.Expansion:
		h.onExpansion()
	case client.PostTool, client.ToolFailed:
		h.onPostTool()
	case client.BatchEnd:
		h.onBatchEnd()
	case client.PreCompact, client.PostCompact:
		h.onCompact()
	case client.Stop:
		h.onStop()
	case client.SessionEnd:
		h.onEnd()
	case client.ConfigChange:
		h.onConfigChange()
	}
	h.reportLosses()
	h.tellTurnedOff()
	h.postponeOrResume()
}

// catchUp adds, to a reply during a batch of calls, the verdicts and changed
// rules that the context has yet to hear of.
func (h *handler) catchUp() {
	if !h.out.reachesAgent() {
		return
	}
	for i, p := range h.work.onePerJournal() {
		// Parallel calls would each repeat the news. The end of their batch comes
		// only once, and reaches the model no later, so leave the news to that.
		if h.ev.Tool != "" && h.ev.Batches && !h.ev.Late && p.state.BatchesEnd {
			continue
		}
		if i == 0 || p.state == h.work.projects[0].state || len(p.state.Questions) > 0 {
			h.verdicts.send(p)
		}
		h.delivery.withdrawQuotes(p)
		h.delivery.sendChanges(p)
	}
}

// postponeOrResume saves the message for later if this reply cannot reach the
// agent. If it can, it adds the messages that were saved earlier.
func (h *handler) postponeOrResume() {
	for _, p := range h.work.projects {
		switch {
		case !h.out.reachesAgent() && len(h.out.lines) > 0:
			p.postpone(h.out.String())
			h.out.message = message{}
		case p.state.Postponed != "" && h.out.reachesAgent() && (h.ev.Kind == client.UserPrompt || h.ev.Late && h.ev.Kind == client.PostTool):
			h.out.add(p.state.Postponed)
			p.state.Postponed = ""
		}
	}
}

// commit records what the reply has told.
func (h *handler) commit() {
	h.work.commit()
	for _, fn := range h.out.afterSending {
		fn()
	}
}
