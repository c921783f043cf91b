package cli

import (
	"context"
	"os"

	"stet/internal/demo"
)

var demoCommand = command{
	name:    "demo",
	summary: "try the judge on seven sample questions",
	about: `Open the judge on a scratch project with seven sample questions. The project is
deleted when you press Ctrl-C.`,
	example: `stet demo`,
	setup: func(flags *flagSet) runFunc {
		s := serveFlags(flags)
		return func(ctx context.Context, c *console, args []string) error {
			if err := s.check(args); err != nil {
				return err
			}
			dir, err := os.MkdirTemp("", "stet-demo-")
			if err != nil {
				return err
			}
			defer func() { _ = os.RemoveAll(dir) }()
			if err := demo.Create(ctx, dir); err != nil {
				return err
			}
			c.warnf("the sample project is in %s until you press Ctrl-C", dir)
			return s.serve(ctx, c, dir, nil, nil)
		}
	},
}
