package hookcore

import (
	"slices"
	"sync/atomic"
	"time"

	"stet/internal/jsonpick"
	"stet/internal/plain"
)

// lastLookTime is for finding out whether a call that was given up may write a claimed path.
const lastLookTime = deadline

// undecided returns the reply to an event that could not be decided. The person
// is told, and the call goes through unless it may write a claimed path.
func undecided(opts options, reached *progress, cause error) []byte {
	why := plain.Line(cause.Error())
	notice := "stet: this call was not checked: " + why + "; see: stet status"
	var out atomic.Pointer[[]byte] // the best reply so far
	out.Store(new(opts.dialect.encode(event{}, reply{notice: notice})))
	if reached.gated.Load() {
		return *out.Load()
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { _ = recover() }() // it may meet the fault that deciding did
		ev, whole := reached.eventSoFar(opts)
		if ev.kind != preTool || ev.ownTool != "" || whole && ev.command == "" && len(ev.does.Writes) == 0 {
			return
		}
		answer := func(r reply) {
			r.notice = notice
			out.Store(new(dialectOf(ev.client).encode(ev, r)))
		}
		unsure := "stet: this call was not run: it could not be checked (" + why + "), and may write a path that an open question claims. Repeat it, in smaller parts if it is large."
		answer(reply{denial: unsure}) // which stands if the claims cannot be read either
		ev.stores = nil               // deciding may still be using them
		t := newTurn(ev, opts)
		if showsPaths := ev.command == "" && (whole || ev.text != nil); showsPaths {
			answer(t.gateAlone())
		} else if !t.nearClaims() {
			answer(reply{})
		}
	}()
	select {
	case <-done:
	case <-time.After(lastLookTime):
	}
	return *out.Load()
}

// eventSoFar returns the event, or what the start of its payload says of it.
func (p *progress) eventSoFar(opts options) (ev event, whole bool) {
	if known := p.event.Load(); known != nil {
		return *known, true
	}
	received := p.received.Load()
	if received == nil {
		return event{}, false
	}
	fields, err := jsonpick.Parse(*received)
	if whole = err == nil; !whole {
		fields = jsonpick.ParseStart(*received)
	}
	named := opts.event
	if !whole && named == unknownEvent && fields.Raw("hook_event_name") == nil && fields.Raw("tool_input") != nil {
		named = preTool // the name may come last, and only then would a denial matter
	}
	ev, _ = opts.dialect.decode(fields, named)
	return ev, whole
}

// gateAlone applies the claims to the paths of a file tool, and nothing else.
func (t *turn) gateAlone() reply {
	for _, w := range t.does.Writes {
		if slices.ContainsFunc(t.targets(w), t.gate) {
			return reply{denial: t.message.String()}
		}
	}
	return reply{}
}

// nearClaims reports whether a question claims paths where the session works.
func (t *turn) nearClaims() bool {
	for _, s := range t.enclosing(t.cwd) {
		t.open(s)
	}
	return slices.ContainsFunc(t.everywhere(), func(p *project) bool { return len(t.gating(p)) > 0 })
}
