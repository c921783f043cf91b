package doctor

import (
	"context"

	"stet/canon"
	"stet/internal/ops"
)

const kindLost = "lost-entry"

// checkLost finds the entries that a git command, such as a reset, has removed. It needs no store.
func checkLost(ctx context.Context, x *exam) {
	losses, err := x.project.Lost(ctx)
	if err != nil {
		x.skip("whether git work took an entry away: %v", err)
	}
	for _, l := range losses {
		x.add(Problem{Kind: kindLost, ID: l.ID, Fix: fixCommand, Safe: true, loss: &l},
			"git work took away %s, which no branch or stash has; if you meant that, run: stet doctor --forget %s", x.project.NameLoss(l), l.ID)
	}
}

// restore puts back the lost entries among problems, and describes each.
func restore(ctx context.Context, p *ops.Project, problems []Problem) (done []string, err error) {
	var losses []canon.Loss
	for _, problem := range problems {
		if problem.loss != nil {
			losses = append(losses, *problem.loss)
		}
	}
	losses, err = p.RestoreLost(ctx, losses)
	for _, l := range losses {
		done = append(done, "restored "+p.NameLoss(l))
	}
	return done, err
}
