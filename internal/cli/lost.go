package cli

import (
	"context"

	"stet/canon"
	"stet/internal/ops"
)

// lostEntriesCommand is for the hook, and so is not in the table.
var lostEntriesCommand = command{
	name: "lost-entries",
	about: `Name the entries that a git command has taken away, each only once. The hook runs
this; to see them all, run stet doctor.`,
	raw: func(ctx context.Context, c *console, args []string) error {
		if err := atMost(0, args); err != nil {
			return err
		}
		p, err := c.project()
		if err != nil {
			return err
		}
		losses, err := canon.NewlyLost(ctx, p.Root())
		c.warnOfLosses(p, losses, err)
		return nil
	},
}

func (c *console) warnOfLosses(p *ops.Project, losses []canon.Loss, err error) {
	if len(losses) > 0 {
		c.warnf("%s", p.DescribeLosses(losses))
	}
	if err != nil {
		c.warnf("could not check whether git work took an entry away: %v", err)
	}
}

// forgetLost is "stet doctor --forget".
func (c *console) forgetLost(ctx context.Context, ids []string) error {
	p, err := c.project()
	if err != nil {
		return err
	}
	losses, err := p.ForgetLost(ctx, ids)
	if err != nil {
		return err
	}
	for _, l := range losses {
		c.printf("forgot %s\n", p.NameLoss(l))
	}
	if len(losses) == 0 {
		c.printf("no entry is lost\n")
	} else {
		markPersonalAction()
	}
	return nil
}
