package cli

import (
	"slices"
	"strings"
	"sync"
	"time"

	"stet/internal/field"
	"stet/internal/learn"
	"stet/internal/plain"
)

// progress returns a function that names each step on stderr, and a slow one's count every second.
func (c *console) progress() func(step string, done, total int) {
	var mu sync.Mutex
	var current string
	var last time.Time
	return func(step string, done, total int) {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case step != current:
			c.warnf("%s", step)
		case time.Since(last) > time.Second:
			c.warnf("%s: %d of %d", step, done, total)
		default:
			return
		}
		current, last = step, time.Now()
	}
}

func (c *console) printLearned(r *learn.Result, opts learn.Options) {
	c.printf("%s, %d of them in this project\n", plain.Count(r.Total, "moment"), r.Here)

	c.printWishes(r.Wishes)

	c.printf("\n%s\n", c.paint(bold, "What you keep saying"))
	for _, category := range r.Categories {
		c.printf("%5d  %s\n", category.Count, plain.Clip(category.Name, 72))
	}
	if len(r.Categories) == 0 {
		c.printf("  Too little data: nothing is repeated enough to call it a habit.\n")
	}

	c.printf("\n%s\n", c.paint(bold, "Proposed rules"))
	for _, p := range r.Proposals {
		c.printf("  %s", plain.Line(p.Text))
		if len(p.Globs) > 0 {
			c.printf("  [%s]", strings.Join(p.Globs, ", "))
		}
		if p.User {
			c.printf("  (for all your repositories, since you said it in several)")
		}
		c.printf("\n")
		c.printFields("      ", field.Set{Check: field.Check{Forbid: p.Forbid}, Options: p.Options}, plain.Text)
		others := slices.Compact(slices.DeleteFunc(slices.Clone(p.Evidence), func(quote string) bool { return quote == p.Text }))
		for _, quote := range others[:min(len(others), 2)] {
			c.printf("      %s\n", c.paint(faint, "“"+plain.Clip(plain.Line(quote), 140)+"”"))
		}
	}
	if len(r.Proposals) == 0 {
		c.printf("  None: the evidence for a new rule here is too thin.\n")
	}

	if len(r.Lift) > 0 {
		c.printf("\n%s\n", c.paint(bold, "Since they went live"))
	}
	for _, l := range r.Lift {
		c.printf("  %s\n      %s: %d in %s before, %d in %d after\n", plain.Clip(l.Text, 76), l.Verdict, l.Before.Hits, plain.Count(l.Before.Turns, "turn"), l.After.Hits, l.After.Turns)
		if l.Advice != "" {
			c.printf("      %s\n", l.Advice)
		}
	}
	if r.Profile != "" {
		c.printf("\nYour profile, which you may edit, is %s\n", r.Profile)
	} else if len(r.Categories) > 0 && opts.From == "" && !opts.DryRun {
		c.printf("\nThere is no profile yet: none of that says how you like work done.\n")
	}

	switch {
	case opts.DryRun:
		c.warnf("nothing was written")
		return
	case len(r.Proposals) > 0 && opts.Queue:
		c.hintf("accept, reword or reject the proposals with: stet")
	case len(r.Proposals) > 0:
		c.hintf("this is no project, so nothing was queued; start one with: stet init")
	}
	if r.Profile != "" && learn.LoadedSince().IsZero() {
		c.hintf("give the profile to your assistants with: stet learn --load")
	}
}
