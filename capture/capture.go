// Package capture takes matched screenshots: every page at every view, in a
// browser that is already on the machine.
//
// Start with [Take], then [Save]. If one shot fails, they all do. A page that
// draws the same thing each time gives the same bytes each time.
// docs/guides/questions.md says what a shot shows.
package capture

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"stet/canon"
	"stet/internal/browser"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// The settings that the commands start from.
const (
	DefaultViews   = "desktop:1280x800,mobile:390x780"
	DefaultSettle  = 350 * time.Millisecond
	DefaultTimeout = 30 * time.Second
)

// maxOpenPages is how many pages are open together. They mostly wait, so the number of cores does not matter.
const maxOpenPages = 6

// ErrNoBrowser means that the machine has no browser to drive.
var ErrNoBrowser = browser.ErrNotFound

// Options say how pages are shot.
type Options struct {
	Views    []View
	Settle   time.Duration        // how long a page must be quiet
	Timeout  time.Duration        // for one shot, besides Settle; zero is [DefaultTimeout]
	Progress func(line string)    // if set, is called after each shot, one call at a time
	Warn     func(warning string) // if set, is called for each fault that did not stop a shot
}

// A Shot is one page at one view.
type Shot struct {
	Page Page
	View View
	PNG  []byte

	faults []string
}

func (s *Shot) file() string { return s.Page.Label + "-" + s.View.Name + ".png" }

// renderFlags make the pixels depend on the page alone, and not on timing or the desktop.
var renderFlags = []string{
	"--hide-scrollbars", "--force-color-profile=srgb", "--disable-lcd-text", "--font-render-hinting=none",
	"--disable-partial-raster", "--disable-checker-imaging", "--disable-smooth-scrolling",
	// Animated images keep their first frame, and there is a mouse.
	"--blink-settings=imageAnimationPolicy=2,primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	"--disable-site-isolation-trials", // so that one DevTools session sees all of a page's frames
	"--allow-insecure-localhost",      // a development server's own certificate
}

// Take shoots each page at each view, and returns the shots in that order. It
// stops at the first that fails. The browser is gone when it returns.
func Take(ctx context.Context, pages []Page, opts Options) (_ []Shot, err error) {
	shots, err := plan(pages, opts.Views)
	if err != nil {
		return nil, err
	}
	b, err := browser.Launch(ctx, renderFlags...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.Close()) }()

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var (
		running sync.WaitGroup
		slots   = make(chan struct{}, maxOpenPages)
		mu      sync.Mutex
		done    int
	)
	for i := 0; i < len(shots) && ctx.Err() == nil; i++ {
		s := &shots[i]
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			if err := s.take(ctx, b.Browser, opts.Settle, cmp.Or(opts.Timeout, DefaultTimeout)); err != nil {
				fail(fmt.Errorf("cannot capture %s at %s: %w", s.Page, s.View.Name, err))
				return
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			if opts.Progress != nil {
				opts.Progress(fmt.Sprintf("captured %d of %d: %s at %s", done, len(shots), s.Page, s.View))
			}
		})
	}
	running.Wait()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	if opts.Warn != nil {
		for _, warning := range warnings(shots) {
			opts.Warn(plain.Line(warning))
		}
	}
	return shots, nil
}

// warnings lists each page's faults once, and the pages that look the same.
func warnings(shots []Shot) (all []string) {
	for i, s := range shots {
		for _, fault := range s.faults {
			if warning := s.Page.String() + " " + fault; !slices.Contains(all, warning) {
				all = append(all, warning)
			}
		}
		if j := slices.IndexFunc(shots[:i], func(o Shot) bool { return o.View == s.View && bytes.Equal(o.PNG, s.PNG) }); j >= 0 {
			all = append(all, fmt.Sprintf("%s and %s look the same at %s", shots[j].Page, s.Page, s.View.Name))
		}
	}
	return all
}

// Save writes shots to dir as LABEL-VIEW.png, and returns a variant for each page.
func Save(dir string, shots []Shot) ([]canon.Variant, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	var variants []canon.Variant
	for i, s := range shots {
		file := filepath.Join(dir, s.file())
		if err := safefile.Write(file, s.PNG, 0o666); err != nil {
			return nil, err
		}
		if i == 0 || s.Page != shots[i-1].Page {
			variants = append(variants, canon.Variant{Label: s.Page.Label})
		}
		v := &variants[len(variants)-1]
		v.Blocks = append(v.Blocks, canon.Block{Kind: "image", Src: filepath.ToSlash(file), View: s.View.Name})
	}
	return variants, nil
}
