package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"stet/canon"
	"stet/capture"
)

var captureCommand = command{
	name:    "capture",
	summary: "take matched screenshots of pages",
	args:    []operand{{name: "LABEL=URL", repeats: true}},
	about: `Take a screenshot of each page at each view, and write LABEL-VIEW.png. A URL may
also be the path of an HTML file. It needs Chrome, Chromium, Edge or Brave.
Exit 1 if a screenshot fails, and 2 if there is no browser.`,
	example: `stet capture cards=http://localhost:3000/cards table=http://localhost:3000/table`,
	setup: func(flags *flagSet) runFunc {
		s := screenshotFlags(flags, capture.DefaultViews)
		out := bind(flags, new("captures"), "out", dirOperand, "where to write")
		seconds := bind(flags, new(capture.DefaultTimeout.Seconds()), "timeout", secondsOperand, "how long one screenshot may take")
		asJSON := flags.toggle("json", "print {variants}, in the format of stet schema")
		return func(ctx context.Context, c *console, args []string) error {
			opts, err := s.options(c)
			if err != nil {
				return err
			}
			if !(*seconds > 0 && *seconds <= 3600) {
				return usagef("--timeout needs a number of seconds, above 0 and up to 3600")
			}
			opts.Timeout = max(time.Duration(*seconds*float64(time.Second)), time.Millisecond)
			if info, err := os.Stat(*out); *out == "" || err == nil && !info.IsDir() {
				return usagef("--out needs a directory, not %q", *out)
			}
			return runCapture(ctx, c, args, opts, *out, *asJSON)
		}
	},
}

func runCapture(ctx context.Context, c *console, args []string, opts capture.Options, out string, asJSON bool) (err error) {
	pages := make([]capture.Page, len(args))
	for i, arg := range args {
		if pages[i], err = capture.ParsePage(arg); err != nil {
			return usageError{err}
		}
	}
	var shots []capture.Shot
	if err := withBrowser(ctx, c, func(ctx context.Context) (err error) {
		shots, err = capture.Take(ctx, pages, opts)
		return err
	}); err != nil {
		return err
	}
	variants, err := capture.Save(out, shots)
	if err != nil {
		return fmt.Errorf("cannot write the shots: %w", err)
	}
	if asJSON {
		return c.printJSON(map[string][]canon.Variant{"variants": variants})
	}
	for _, v := range variants {
		for _, b := range v.Blocks {
			c.printf("%s\n", b.Src)
		}
	}
	return nil
}

// screenshotOptions are the flags that capture and ask share.
type screenshotOptions struct {
	views    []string
	settleMs int
}

func screenshotFlags(flags *flagSet, defaultViews ...string) *screenshotOptions {
	s := &screenshotOptions{views: defaultViews, settleMs: int(capture.DefaultSettle.Milliseconds())}
	bind(flags, &s.views, "views", operand{name: "LIST"}, "take screenshots at these sizes: desktop, tablet, mobile or NAME:WIDTHxHEIGHT")
	bind(flags, &s.settleMs, "settle", operand{name: "MS"}, "how long a page must be quiet before its screenshot")
	return s
}

func (s *screenshotOptions) options(c *console) (opts capture.Options, err error) {
	if s.settleMs < 0 || s.settleMs > 60_000 {
		return opts, usagef("--settle needs a number of milliseconds, 0 to 60000")
	}
	say := func(line string) { c.warnf("%s", line) }
	opts = capture.Options{Settle: time.Duration(s.settleMs) * time.Millisecond, Progress: say, Warn: say}
	if len(s.views) > 0 {
		if opts.Views, err = capture.ParseViews(s.views...); err != nil {
			return opts, usageError{err}
		}
	}
	return opts, nil
}

// withBrowser runs a capture so that Ctrl-C ends its browser before stet, and
// gives its errors their exit statuses.
func withBrowser(ctx context.Context, c *console, run func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second one is not held back
	err := run(ctx)
	if _, mistaken := errors.AsType[capture.Mistake](err); mistaken {
		return usageError{err}
	}
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted")
	case errors.Is(err, capture.ErrNoBrowser):
		c.warnf("%s", err)
		return exitStatus(2)
	}
	return err
}
