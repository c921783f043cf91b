package capture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"net/url"
	"path"
	"slices"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
)

const (
	maxSettleWait = 5 * time.Second        // for a loaded page that never goes quiet
	lookEvery     = 40 * time.Millisecond  // while a page is loading
	retakeWait    = 150 * time.Millisecond // between two shots that must agree
)

var errTimedOut = errors.New("timed out")

// take fills in the shot, from a tab that shares no cookies or storage with another.
func (s *Shot) take(ctx context.Context, b *rod.Browser, settle, timeout time.Duration) error {
	incognito, err := b.Context(ctx).Incognito()
	if err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	deadline := time.AfterFunc(timeout+settle, func() { fail(errTimedOut) })
	defer deadline.Stop()
	t, err := openTab(incognito.Context(ctx), s.View, fail)
	if err == nil {
		err = s.shoot(t, settle, min(maxSettleWait, timeout/3))
	}
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errTimedOut):
		if t != nil && t.responds(b) {
			if address, needed := t.pendingRequest(); needed {
				return fmt.Errorf("after %v it is still waiting for %s", timeout, address)
			}
		}
		return fmt.Errorf("after %v the page is not ready: a script may be stuck, or reloading it", timeout)
	case cause != nil:
		return cause
	case err != nil:
		return err
	}
	return incognito.Close()
}

// shoot loads the page in t, waits for it to settle, and takes the picture.
func (s *Shot) shoot(t *tab, settle, maxWait time.Duration) error {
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
			_ = t.pause(maxWait) // the event with the HTTP status ends this wait, and gives a better error
		}
		return errors.New(explain(nav.ErrorText))
	}
	state, quiet, err := t.waitUntilQuiet(settle, maxWait)
	if err != nil {
		return err
	}
	if s.PNG, err = t.screenshot(); err != nil {
		return err
	}
	if state.Paints || !quiet {
		if err := s.retake(t, maxWait/2); err != nil {
			return err
		}
	}
	if address, _ := t.pendingRequest(); !quiet && address != "" {
		s.faults = append(s.faults, "was shot while still waiting for "+address)
	}
	if state.ContentWidth > s.View.Width {
		s.faults = append(s.faults, fmt.Sprintf("is %d px wide at %s, so its right side is cut off", state.ContentWidth, s.View))
	}
	if !samePlace(address, state.Address) {
		s.faults = append(s.faults, "was sent on to "+brief(state.Address)+", and shows that page")
	}
	if isBlank(s.PNG) {
		s.faults = append(s.faults, "is all one colour; if it draws itself late, raise --settle")
	}
	t.mu.Lock()
	s.faults = slices.Concat(t.faults, s.faults)
	t.mu.Unlock()
	return s.check(state)
}

// samePlace reports whether two addresses have one path, as they do across a
// redirect that only adds a slash or moves to https.
func samePlace(asked, shown string) bool {
	a, errA := url.Parse(asked)
	b, errB := url.Parse(shown)
	return errA != nil || errB != nil || path.Clean("/"+a.Path) == path.Clean("/"+b.Path)
}

// isBlank reports whether a PNG is all one colour.
func isBlank(data []byte) bool {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil || len(data) > 2000+size.Width*size.Height/100 { // a PNG of one colour is smaller than this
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
func (s *Shot) retake(t *tab, maxWait time.Duration) error {
	for start := time.Now(); time.Since(start) < maxWait; {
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
	s.faults = append(s.faults, "keeps moving, so another capture may differ")
	return nil
}

// check verifies that the picture, and the window that the page saw, have the view's size.
func (s *Shot) check(state frameState) error {
	size, err := png.DecodeConfig(bytes.NewReader(s.PNG))
	switch v := s.View; {
	case err != nil:
		return fmt.Errorf("the browser gave no picture: %w", err)
	case state.Width != v.Width || state.Height != v.Height:
		return fmt.Errorf("the page was laid out at %dx%d, not %dx%d", state.Width, state.Height, v.Width, v.Height)
	case size.Width != v.Width || size.Height != v.Height:
		return fmt.Errorf("the picture is %dx%d, but the page saw %dx%d", size.Width, size.Height, v.Width, v.Height)
	}
	return nil
}
