package cli

import (
	"context"
	"path/filepath"

	"stet/canon"
	"stet/internal/agentsmd"
)

var serveCommand = command{
	name:    "serve",
	summary: "judge questions and proposals in the browser",
	about: `Open the judge: a local page where you compare variants blind, settle proposals,
and edit rules and notes. A bare "stet" does the same. It first does what stet
init does. The address that it
prints holds a token, so keep it to yourself. If a judge is already serving this
project, stet opens that one.`,
	example: `stet serve --no-open`,
	setup: func(flags *flagSet) runFunc {
		s := serveFlags(flags)
		budget := bind(flags, new(0), "budget", tokensOperand, "first do what stet sync does with this budget")
		background := flags.String("background", "", "") // unlisted: an ask starts the judge with it
		flags.Lookup("background").Hidden = true
		return func(ctx context.Context, c *console, args []string) error {
			if err := s.check(args); err != nil {
				return err
			}
			if *background != "" {
				return s.inBackground(ctx, c, *background)
			}
			if err := checkBudget(*budget); flags.Changed("budget") && err != nil {
				return err
			}
			store, err := prepareToServe(ctx, c, *budget)
			if err != nil {
				return err
			}
			return s.inForeground(ctx, c, store)
		}
	},
}

// prepareToServe does what init does, in the project around the working directory.
func prepareToServe(ctx context.Context, c *console, budget int) (*canon.Store, error) {
	p, err := c.project()
	if err != nil {
		return nil, err
	}
	store, err := p.EnsureQueue(ctx)
	if err != nil {
		return nil, err
	}
	if p, err = c.projectAt(store.Root()); err != nil {
		return nil, err
	}
	if budget > 0 {
		_, err = p.Sync(ctx, agentsmd.Options{Budget: budget})
	} else if store.Dir() == filepath.Join(store.Root(), ".stet") {
		_, _, err = p.Init(ctx)
	}
	if err != nil {
		c.warnf("%v", err) // no reason to keep the person from judging
	}
	return store, nil
}
