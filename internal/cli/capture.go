package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"stet/canon"
	"stet/capture"
)

var captureCommand = command{
	name:    "capture",
	summary: "take matched screenshots of pages",
	help: `Usage: stet capture LABEL=URL... [flags]

Shoot each page at each view, and write LABEL-VIEW.png. A URL may also be the
path of an HTML file. It uses the Chrome, Chromium, Edge or Brave on this
machine, or CHROME_PATH. To capture and ask at once, see: stet help ask

    --views LIST       NAME:WIDTHxHEIGHT, or desktop, tablet or mobile
                       (default ` + capture.DefaultViews + `)
    --out DIR          where to write (default captures)
    --settle MS        how long a page must be quiet first (default 350)
    --timeout SECONDS  how long one shot may take (default 30)
    --json             print the variants of an item

It exits 1 if a shot fails, and 2 if there is no browser.

    $ stet capture cards=http://localhost:3000/cards table=http://localhost:3000/table
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		s := newShooting(flags, capture.DefaultViews)
		out, asJSON := flags.String("out", "captures", ""), flags.Bool("json", false, "")
		seconds := flags.Float64("timeout", capture.DefaultTimeout.Seconds(), "")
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

// shooting is the flags that capture and ask share.
type shooting struct {
	views    []string
	settleMs int
}

func newShooting(flags *pflag.FlagSet, defaultViews ...string) *shooting {
	s := &shooting{}
	flags.StringArrayVar(&s.views, "views", defaultViews, "")
	flags.IntVar(&s.settleMs, "settle", int(capture.DefaultSettle.Milliseconds()), "")
	return s
}

func (s *shooting) options(c *console) (opts capture.Options, err error) {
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
