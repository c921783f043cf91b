package capture

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
)

// A frameState is how a frame is doing. look() in still.js returns it.
type frameState struct {
	Address                     string
	Loaded, Paints              bool
	QuietMs                     float64
	Width, Height, ContentWidth int
}

// look stops the animations in every frame, and returns the top frame's state.
// Its QuietMs and Paints cover the other frames too. A page that is between two
// documents counts as not loaded.
func (t *tab) look() (top frameState) {
	t.mu.Lock()
	frames := maps.Clone(t.frames)
	t.mu.Unlock()
	lookIn := func(frame proto.PageFrameID) (state frameState, ok bool) {
		if frames[frame] == 0 {
			return state, false
		}
		reply, err := proto.RuntimeEvaluate{Expression: "look()", ContextID: frames[frame], AwaitPromise: true, ReturnByValue: true}.Call(t)
		ok = err == nil && reply.ExceptionDetails == nil && reply.Result.Value.Unmarshal(&state) == nil
		return state, ok
	}
	top, _ = lookIn(t.top)
	delete(frames, t.top)
	for frame := range frames {
		if state, ok := lookIn(frame); ok {
			top.QuietMs = min(top.QuietMs, state.QuietMs)
			top.Paints = top.Paints || state.Paints
		}
	}
	return top
}

// waitUntilQuiet waits until the page has loaded, and then until its DOM and its requests
// have been quiet for settle, or it has waited maxWait longer.
func (t *tab) waitUntilQuiet(settle, maxWait time.Duration) (state frameState, quiet bool, err error) {
	var giveUp time.Time
	for {
		state = t.look()
		address, needed := t.pendingRequest()
		t.mu.Lock()
		left := settle - min(time.Since(t.lastBusy), time.Duration(state.QuietMs*float64(time.Millisecond)))
		t.mu.Unlock()
		switch {
		case !state.Loaded:
			giveUp = time.Time{}
			left = lookEvery
		case giveUp.IsZero(): // looking lays the page out, which can start requests: so look twice
			giveUp = time.Now().Add(settle + maxWait)
		case address == "" && left <= 0:
			return state, true, nil
		case !needed && time.Now().After(giveUp):
			return state, false, nil
		}
		if err := t.pause(min(max(left, lookEvery), maxWait)); err != nil {
			return state, false, err
		}
	}
}

// responds reports whether the page's thread is free. A stuck one also keeps
// its requests from ending, which would put the blame on the server.
func (t *tab) responds(b *rod.Browser) bool {
	t.mu.Lock()
	committed := t.frames[t.top] != 0
	t.mu.Unlock()
	if !committed {
		return true
	}
	ctx, cancel := context.WithTimeout(b.GetContext(), 2*time.Second)
	defer cancel()
	_, err := proto.RuntimeEvaluate{Expression: "0"}.Call(b.Context(ctx).PageFromSession(t.SessionID))
	return !errors.Is(err, context.DeadlineExceeded)
}

func (t *tab) screenshot() ([]byte, error) {
	shot, err := proto.PageCaptureScreenshot{Format: proto.PageCaptureScreenshotFormatPng}.Call(t)
	if err != nil {
		return nil, err
	}
	return shot.Data, nil
}

func (t *tab) pause(d time.Duration) error {
	select {
	case <-t.GetContext().Done():
		return t.GetContext().Err()
	case <-time.After(d):
		return nil
	}
}
