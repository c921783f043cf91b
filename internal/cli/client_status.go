package cli

import (
	"context"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/session"
	"stet/internal/wiring"
)

func (w *clientRun) status(ctx context.Context, c *console) error {
	s := w.client.Inspect(ctx, w.opts)
	if store := w.storeHere(c); store != nil {
		for i, e := range s.Events {
			if at, ok := session.LastFired(store.StateDir(), session.ClientEvent(s.Client, e.Name)); ok {
				s.Events[i].LastFired = &at
			}
		}
	} else if s.Wired && !s.User {
		s.Problems = append(s.Problems, wiring.Problem{Message: "there is no .stet here, so the hooks do nothing", Fix: "run: stet " + s.Client})
	}
	if w.asJSON {
		if err := c.printJSON(s); err != nil {
			return err
		}
	} else if s.Wired {
		c.printWiring(s)
	}
	return c.printProblems(s)
}

// storeHere returns the store that records when the hooks last fired, or nil if there is none.
func (w *clientRun) storeHere(c *console) *canon.Store {
	p := w.project
	if p == nil {
		var err error
		if p, err = c.project(); err != nil {
			return nil
		}
	}
	store, err := p.Store()
	if err != nil {
		return nil
	}
	return store
}

func (c *console) printWiring(s *wiring.Status) {
	c.printf("wired       %s\n", strings.Join(s.Files, ", "))
	for _, p := range s.Programs {
		if p.Verified {
			c.printf("verified    %s %s, at %s\n", p.Name, p.Version, p.Path)
		} else {
			c.printf("%s  %s\n", c.paint(red, "unverified"), p.Name)
		}
	}
	if len(s.Commands) > 0 {
		c.printf("commands    %s\n", strings.Join(s.Commands, ", "))
	}
	heading := "last fired"
	if s.User {
		heading += " in this checkout"
	}
	c.printf("\n%s\n", c.paint(bold, heading))
	for _, e := range s.Events {
		when := "never"
		if e.LastFired != nil {
			when = ago(time.Since(*e.LastFired))
		} else if e.Refresh {
			when = "recorded only while the refresh is on"
		}
		if !e.Wired {
			when += " (not wired)"
		}
		c.printf("    %-20s %s\n", e.Name, when)
	}
	if len(s.Limits) > 0 {
		c.printf("\n%s\n    %s\n", c.paint(bold, "limits"), strings.Join(s.Limits, "\n    "))
	}
}

// printProblems ends the command with status 1 if the wiring is broken.
func (c *console) printProblems(s *wiring.Status) error {
	for _, p := range s.Warnings {
		c.warnf("warning: %s", p.Message)
		c.hintf("%s", p.Fix)
	}
	c.warnOfProblems(s.Problems)
	if len(s.Problems) > 0 {
		return exitStatus(1)
	}
	return nil
}

// warnOfProblems gives one hint for each run of problems that share a fix.
func (c *console) warnOfProblems(problems []wiring.Problem) {
	for i, p := range problems {
		c.warnf("%s", p.Message)
		if i+1 == len(problems) || problems[i+1].Fix != p.Fix {
			c.hintf("%s", p.Fix)
		}
	}
}
