package hookcore

import (
	"slices"
	"sync/atomic"
	"time"

	"stet/internal/client"
	"stet/internal/jsonpick"
	"stet/internal/plain"
)

// claimsOnlyTime is for finding out whether a call that was given up may write a claimed path.
const claimsOnlyTime = deadline

// undecided returns the reply to an event that could not be decided. The person
// is told, and the call goes through unless it may write a claimed path.
func undecided(opts options, reached *progress, cause error) []byte {
	why := plain.Line(cause.Error())
	notice := "stet: this call was not checked: " + why + "; see: stet status"
	var out atomic.Pointer[[]byte] // the best reply so far
	out.Store(new(opts.dialect.Encode(client.Event{}, client.Reply{Notice: notice})))
	if reached.gated.Load() {
		return *out.Load()
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { _ = recover() }() // it may meet the fault that deciding did
		ev, whole := reached.eventSoFar(opts)
		if ev.Kind != client.PreTool || ev.OwnTool != "" || whole && ev.Command == "" && len(ev.Does.Writes) == 0 {
			return
		}
		answer := func(r client.Reply) {
			r.Notice = notice
			out.Store(new(client.Named(ev.Client).Encode(ev, r)))
		}
		unsure := "stet: this call was not run: it could not be checked (" + why + "), and may write a path that an open question claims. Repeat it, in smaller parts if it is large."
		answer(client.Reply{Denial: unsure}) // which stands if the claims cannot be read either
		h := newHandler(&ev, opts.budget, new(progress))
		if showsPaths := ev.Command == "" && (whole || ev.Text != nil); showsPaths {
			answer(h.applyClaimsOnly())
		} else if !h.nearClaims() {
			answer(client.Reply{})
		}
	}()
	select {
	case <-done:
	case <-time.After(claimsOnlyTime):
	}
	return *out.Load()
}

// eventSoFar returns the event, or what the start of its payload says of it.
func (p *progress) eventSoFar(opts options) (ev client.Event, whole bool) {
	if known := p.event.Load(); known != nil {
		return *known, true
	}
	received := p.received.Load()
	if received == nil {
		return client.Event{}, false
	}
	fields, err := jsonpick.Parse(*received)
	whole = err == nil
	if !whole {
		fields = jsonpick.ParseStart(*received)
	}
	named := opts.event
	if !whole && named == client.UnknownEvent && fields.Raw("hook_event_name") == nil && fields.Raw("tool_input") != nil {
		named = client.PreTool // the name may come last, and only then would a denial matter
	}
	ev, _ = opts.dialect.Decode(fields, named)
	return ev, whole
}

// applyClaimsOnly applies the claims to the paths of a file tool, and nothing else.
func (h *handler) applyClaimsOnly() client.Reply {
	for _, w := range h.call.Writes {
		if slices.ContainsFunc(h.call.targetsOf(w), h.gate.denies) {
			return client.Reply{Denial: h.out.String()}
		}
	}
	return client.Reply{}
}

// nearClaims reports whether a question claims paths where the session works.
func (h *handler) nearClaims() bool {
	for _, s := range h.work.enclosing(h.ev.Cwd) {
		h.work.open(s)
	}
	return slices.ContainsFunc(h.work.allProjects(), func(p *project) bool { return len(p.activeClaims()) > 0 })
}
