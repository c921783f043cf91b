package capture

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
)

//go:embed still.js
var stillScript string

// seededRandom gives every page the same "random" sample data.
const seededRandom = `{ let seed = 20011; Math.random = () => (seed = seed * 48271 % 2147483647) / 2147483647 }`

const (
	worldName = "stet" // the isolated world in which stillScript runs
	maxFaults = 3      // from a page's events, which can come without end
)

// A tab is one page with storage of its own, and what is known from its events.
type tab struct {
	*rod.Page
	top  proto.PageFrameID
	fail context.CancelCauseFunc

	mu       sync.Mutex
	frames   map[proto.PageFrameID]proto.RuntimeExecutionContextID
	requests map[proto.NetworkRequestID]*proto.NetworkRequestWillBeSent // in flight
	lastBusy time.Time
	faults   []string
}

// openTab makes a blank tab in a context, which is closed with everything in it.
// A later failure of the page, such as a crash, is passed to fail.
func openTab(b *rod.Browser, v View, fail context.CancelCauseFunc) (*tab, error) {
	err := proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny, BrowserContextID: b.BrowserContextID}.Call(b)
	if err != nil {
		return nil, err
	}
	target, err := proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: b.BrowserContextID}.Call(b)
	if err != nil {
		return nil, err
	}
	session, err := proto.TargetAttachToTarget{TargetID: target.TargetID, Flatten: true}.Call(b)
	if err != nil {
		return nil, err
	}
	t := &tab{
		Page: b.PageFromSession(session.SessionID), top: proto.PageFrameID(target.TargetID), fail: fail,
		frames:   map[proto.PageFrameID]proto.RuntimeExecutionContextID{},
		requests: map[proto.NetworkRequestID]*proto.NetworkRequestWillBeSent{},
	}
	go t.follow(b.Event())
	for _, step := range []interface{ Call(proto.Client) error }{
		// Not Mobile, under which a page can choose a wider layout and be scaled down to fit.
		proto.EmulationSetDeviceMetricsOverride{Width: v.Width, Height: v.Height, ScreenWidth: &v.Width, ScreenHeight: &v.Height, DeviceScaleFactor: 1},
		proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: "light"}}},
		proto.EmulationSetFocusEmulationEnabled{Enabled: true},
		proto.PageEnable{}, proto.RuntimeEnable{}, proto.NetworkEnable{},
	} {
		if err := step.Call(t); err != nil {
			return nil, err
		}
	}
	if v.isPhone() {
		if err := (proto.EmulationSetTouchEmulationEnabled{Enabled: true}).Call(t); err != nil {
			return nil, err
		}
	}
	for _, script := range []proto.PageAddScriptToEvaluateOnNewDocument{{Source: stillScript, WorldName: worldName}, {Source: seededRandom}} {
		if _, err := script.Call(t); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t *tab) follow(events <-chan *rod.Message) {
	for m := range events {
		if m.SessionID == t.SessionID {
			t.handleEvent(m)
		}
	}
	t.fail(errors.New("the browser has exited"))
}

// on calls handle if the message is an event of type E.
func on[E proto.Event](m *rod.Message, handle func(*E)) {
	if e := new(E); m.Load(any(e).(proto.Event)) {
		handle(e)
	}
}

func (t *tab) handleEvent(m *rod.Message) {
	t.mu.Lock()
	defer t.mu.Unlock()
	on(m, func(*proto.InspectorTargetCrashed) { t.fail(errors.New("the page crashed")) })
	on(m, func(e *proto.PageJavascriptDialogOpening) {
		t.addFault("opened a dialog, which was dismissed: " + brief(e.Message))
		answer := proto.PageHandleJavaScriptDialog{Accept: e.Type == proto.PageDialogTypeBeforeunload}
		go func() { _ = answer.Call(t) }() // if that fails, the shot times out
	})
	on(m, func(e *proto.RuntimeExceptionThrown) {
		text := e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil && thrown.Description != "" {
			text, _, _ = strings.Cut(thrown.Description, "\n")
		}
		t.addFault("threw an error: " + brief(text))
	})

	on(m, func(e *proto.RuntimeExecutionContextCreated) {
		if e.Context.Name == worldName {
			t.frames[proto.PageFrameID(e.Context.AuxData["frameId"].Str())] = e.Context.ID
		}
	})
	on(m, func(e *proto.PageFrameNavigated) {
		t.forget(func(r *proto.NetworkRequestWillBeSent) bool {
			return r.LoaderID != e.Frame.LoaderID && (r.FrameID == e.Frame.ID || e.Frame.ID == t.top)
		})
	})
	on(m, func(e *proto.PageFrameDetached) {
		delete(t.frames, e.FrameID)
		t.forget(func(r *proto.NetworkRequestWillBeSent) bool { return r.FrameID == e.FrameID })
	})

	on(m, func(e *proto.NetworkRequestWillBeSent) {
		// A stream never ends, and the end of a worker's script is reported only to the worker.
		if e.Type != proto.NetworkResourceTypeEventSource && e.Type != proto.NetworkResourceTypePing && e.LoaderID != "" {
			t.requests[e.RequestID] = e
		}
	})
	on(m, func(e *proto.NetworkResponseReceived) {
		if status := e.Response.Status; status >= 400 {
			t.ended(e.RequestID, strings.TrimSpace(fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))))
		} else if e.Type == proto.NetworkResourceTypeMedia || e.Response.MIMEType == "text/event-stream" {
			t.ended(e.RequestID, "")
		}
	})
	on(m, func(e *proto.NetworkLoadingFinished) { t.ended(e.RequestID, "") })
	on(m, func(e *proto.NetworkLoadingFailed) {
		switch {
		case e.Canceled:
			t.ended(e.RequestID, "")
		case e.CorsErrorStatus != nil:
			t.ended(e.RequestID, "the browser's cross-origin rules forbid it")
		default:
			t.ended(e.RequestID, explain(e.ErrorText))
		}
	})
}

// ended notes that a request is over, and why if it failed.
func (t *tab) ended(id proto.NetworkRequestID, failure string) {
	r := t.requests[id]
	if r == nil {
		return
	}
	delete(t.requests, id)
	if r.Type == proto.NetworkResourceTypeOther { // such as the icon, which no shot shows
		return
	}
	t.lastBusy = time.Now()
	switch {
	case failure == "":
	case r.Type == proto.NetworkResourceTypeDocument && r.FrameID == t.top:
		t.fail(errors.New(failure))
	default:
		t.addFault("could not load " + brief(r.Request.URL) + ": " + failure)
	}
}

func (t *tab) forget(gone func(*proto.NetworkRequestWillBeSent) bool) {
	maps.DeleteFunc(t.requests, func(_ proto.NetworkRequestID, r *proto.NetworkRequestWillBeSent) bool { return gone(r) })
}

// addFault records something that may spoil the shot.
func (t *tab) addFault(text string) {
	switch {
	case slices.Contains(t.faults, text):
	case len(t.faults) < maxFaults:
		t.faults = append(t.faults, text)
	case len(t.faults) == maxFaults:
		t.faults = append(t.faults, "has more faults than these: open it in a browser")
	}
}

// pendingRequest returns the address of a request in flight, if there is one.
// needed means that the page cannot look right without it; any other request
// might be a long poll.
func (t *tab) pendingRequest() (address string, needed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.requests {
		address = brief(r.Request.URL)
		switch r.Type {
		case proto.NetworkResourceTypeDocument, proto.NetworkResourceTypeStylesheet, proto.NetworkResourceTypeScript,
			proto.NetworkResourceTypeFont, proto.NetworkResourceTypeImage:
			return address, true
		}
	}
	return address, false
}

// explain turns one of the browser's network error codes into plain words.
func explain(code string) string {
	switch code {
	case "net::ERR_CONNECTION_REFUSED":
		return "nothing is listening there; start the server"
	case "net::ERR_NAME_NOT_RESOLVED":
		return "there is no such host"
	case "net::ERR_FILE_NOT_FOUND":
		return "there is no such file"
	case "net::ERR_UNSAFE_PORT":
		return "browsers refuse that port; serve on another"
	case "net::ERR_ABORTED":
		return "it is a download or an empty reply, not a page"
	case "net::ERR_INVALID_AUTH_CREDENTIALS":
		return "the server wants a password"
	case "":
		return "the browser blocked it"
	}
	return "the browser says " + code
}
