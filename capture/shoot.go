package capture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"maps"
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
)

const (
	patience   = 5 * time.Second        // with a loaded page that does not come to rest
	lookEvery  = 40 * time.Millisecond  // while a page is loading
	retakeWait = 150 * time.Millisecond // between two shots that must agree
)

var errLate = errors.New("late")

// take fills in the shot, from a tab that shares no cookies or storage with another.
func (s *Shot) take(ctx context.Context, b *rod.Browser, settle, timeout time.Duration) error {
	own, err := b.Context(ctx).Incognito()
	if err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	defer time.AfterFunc(timeout+settle, func() { fail(errLate) }).Stop()
	t, err := openTab(own.Context(ctx), s.View, fail)
	if err == nil {
		err = s.shoot(t, settle, min(patience, timeout/3))
	}
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errLate):
		if t != nil && t.responds(b) {
			if address, needed := t.awaited(); needed {
				return fmt.Errorf("after %v it is still waiting for %s", timeout, address)
			}
		}
		return fmt.Errorf("after %v the page is not ready: a script may be stuck, or reloading it", timeout)
	case cause != nil:
		return cause
	case err != nil:
		return err
	}
	return own.Close()
}

func (s *Shot) shoot(t *tab, settle, patience time.Duration) error {
	address, err := s.Page.url()
	if err != nil {
		return err
	}
	nav, err := proto.PageNavigate{URL: address}.Call(t)
	if err != nil {
		return err
	}
	if nav.ErrorText != "" {
		if nav.ErrorText == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
			_ = t.pause(patience) // for the event that has the status
		}
		return errors.New(explain(nav.ErrorText))
	}
	saw, quiet, err := t.rest(settle, patience)
	if err != nil {
		return err
	}
	if s.PNG, err = t.screenshot(); err != nil {
		return err
	}
	if saw.Paints || !quiet {
		if err := s.retake(t, patience/2); err != nil {
			return err
		}
	}
	if address, _ := t.awaited(); !quiet && address != "" {
		s.doubts = append(s.doubts, "was shot while still waiting for "+address)
	}
	if saw.ContentWidth > s.View.Width {
		s.doubts = append(s.doubts, fmt.Sprintf("is %d px wide at %s, so its right side is cut off", saw.ContentWidth, s.View))
	}
	if !samePlace(address, saw.Address) {
		s.doubts = append(s.doubts, "was sent on to "+brief(saw.Address)+", and shows that page")
	}
	if isBlank(s.PNG) {
		s.doubts = append(s.doubts, "is all one colour; if it draws itself late, raise --settle")
	}
	t.mu.Lock()
	s.doubts = slices.Concat(t.doubts, s.doubts)
	t.mu.Unlock()
	return s.check(saw)
}

// samePlace reports whether two addresses have one path, as they do across a
// redirect that only adds a slash or moves to https.
func samePlace(asked, shown string) bool {
	a, errA := url.Parse(asked)
	b, errB := url.Parse(shown)
	return errA != nil || errB != nil || path.Clean("/"+a.Path) == path.Clean("/"+b.Path)
}

func isBlank(data []byte) bool {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil || len(data) > 2000+size.Width*size.Height/100 { // one colour packs smaller than this
		return false
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return false
	}
	rgba, ok := picture.(*image.RGBA)
	return ok && bytes.Equal(rgba.Pix[4:], rgba.Pix[:len(rgba.Pix)-4])
}

// retake shoots until two shots agree, which lets a chart finish drawing itself.
func (s *Shot) retake(t *tab, patience time.Duration) error {
	for start := time.Now(); time.Since(start) < patience; {
		if err := t.pause(retakeWait); err != nil {
			return err
		}
		t.look() // to freeze what has started since
		next, err := t.screenshot()
		if err != nil || bytes.Equal(next, s.PNG) {
			return err
		}
		s.PNG = next
	}
	s.doubts = append(s.doubts, "keeps moving, so another capture may differ")
	return nil
}

// check holds the picture, and the window that the page saw, to the view.
func (s *Shot) check(saw sight) error {
	size, err := png.DecodeConfig(bytes.NewReader(s.PNG))
	switch v := s.View; {
	case err != nil:
		return fmt.Errorf("the browser gave no picture: %w", err)
	case saw.Width != v.Width || saw.Height != v.Height:
		return fmt.Errorf("the page was laid out at %dx%d, not %dx%d", saw.Width, saw.Height, v.Width, v.Height)
	case size.Width != v.Width || size.Height != v.Height:
		return fmt.Errorf("the picture is %dx%d, but the page saw %dx%d", size.Width, size.Height, v.Width, v.Height)
	}
	return nil
}

// A sight is what look in still.js returns.
type sight struct {
	Address                     string
	Loaded, Paints              bool
	QuietMs                     float64
	Width, Height, ContentWidth int
}

// look freezes every frame, and returns the top one's sight with the others'
// unrest added. A page between two documents is not loaded.
func (t *tab) look() (top sight) {
	t.mu.Lock()
	frames := maps.Clone(t.frames)
	t.mu.Unlock()
	in := func(frame proto.PageFrameID) (saw sight, ok bool) {
		if frames[frame] == 0 {
			return saw, false
		}
		reply, err := proto.RuntimeEvaluate{Expression: "look()", ContextID: frames[frame], AwaitPromise: true, ReturnByValue: true}.Call(t)
		ok = err == nil && reply.ExceptionDetails == nil && reply.Result.Value.Unmarshal(&saw) == nil
		return saw, ok
	}
	top, _ = in(t.top)
	delete(frames, t.top)
	for frame := range frames {
		if saw, ok := in(frame); ok {
			top.QuietMs, top.Paints = min(top.QuietMs, saw.QuietMs), top.Paints || saw.Paints
		}
	}
	return top
}

// rest waits until the page has loaded, and then until its DOM and its requests
// have been quiet for settle, or patience runs out.
func (t *tab) rest(settle, patience time.Duration) (saw sight, quiet bool, err error) {
	var giveUp time.Time
	for {
		saw = t.look()
		address, needed := t.awaited()
		t.mu.Lock()
		left := settle - min(time.Since(t.lastBusy), time.Duration(saw.QuietMs*float64(time.Millisecond)))
		t.mu.Unlock()
		switch {
		case !saw.Loaded:
			giveUp, left = time.Time{}, lookEvery
		case giveUp.IsZero(): // looking lays the page out, which can start requests: so look twice
			giveUp = time.Now().Add(settle + patience)
		case address == "" && left <= 0:
			return saw, true, nil
		case !needed && time.Now().After(giveUp):
			return saw, false, nil
		}
		if err := t.pause(min(max(left, lookEvery), patience)); err != nil {
			return saw, false, err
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
