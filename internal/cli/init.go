package cli

import (
	"context"

	"stet/internal/agentsmd"
)

var initCommand = command{
	name:    "init",
	summary: "start a project in this directory",
	about: `Make this directory a stet project, even inside another one, and sync. In an
existing project, add only what is missing. Then say which clients are here.`,
	example: `stet init`,
	setup:   func(*flagSet) runFunc { return runInit },
}

func runInit(ctx context.Context, c *console, args []string) error {
	if err := atMost(0, args); err != nil {
		return err
	}
	p, err := c.project()
	if err != nil {
		return err
	}
	written, synced, err := p.Init(ctx)
	changed := len(written) > 0
	for _, file := range written {
		c.printf("%-9s %s\n", "wrote", file)
	}
	for _, r := range synced {
		if r.Change != agentsmd.Unchanged {
			c.printSynced([]agentsmd.Result{r})
			changed = changed || r.Change != agentsmd.Skipped
		}
	}
	if err == nil && !changed {
		c.printf("%s is already a stet project\n", p.Root())
	}
	if err == nil {
		c.printFoundClients(p.Clients(ctx))
	}
	return syncHint(err)
}
