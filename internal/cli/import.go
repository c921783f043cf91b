package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"stet/internal/brain"
	"stet/internal/ops"
	"stet/internal/plain"
)

var importCommand = command{
	name:     "import",
	summary:  "make rules from CLAUDE.md, AGENTS.md and the like",
	personal: true,
	args:     []operand{fileOperand.orMore().orNone()},
	about: `Read CLAUDE.md, AGENTS.md and other tools' instructions, or only each FILE. The
parts that are about particular files or commands become rules, word for word,
and the rest stays where it is. In a terminal you review them first. A later run
updates the rules whose source has changed.`,
	example: `stet import --yes --dry-run`,
	setup: func(flags *flagSet) runFunc {
		var cmd importOptions
		bind(flags, &cmd.yes, "yes", noValue, "skip the review, and take its defaults")
		bind(flags, &cmd.Move, "move", noValue, "also take those parts out of their files, leaving a pointer")
		bind(flags, &cmd.All, "all", noValue, "take the other parts too; a script that gives neither --yes nor --move gets this")
		bind(flags, &cmd.brain, "brain", brainOperand, "have that client suggest globs, commands and checks, in one call")
		undo := flags.toggle("undo", "take back the latest import, to the byte")
		bind(flags, &cmd.dryRun, "dry-run", noValue, "show what would be taken, and write and send nothing")
		bind(flags, &cmd.asJSON, "json", noValue, "print {rules: [{source, text, globs}], skipped: [{source, why}], files, resident}")
		return func(ctx context.Context, c *console, args []string) error {
			if *undo && (len(args) > 0 || cmd.Move || cmd.All || cmd.dryRun || cmd.brain != "") {
				return usagef("--undo takes back the whole of the latest import, and needs no file or other flag")
			}
			p, err := c.project()
			if err != nil {
				return err
			}
			if *undo {
				return cmd.undo(ctx, c, p)
			}
			cmd.Named = args
			return cmd.run(ctx, c, p)
		}
	},
}

type importOptions struct {
	ops.ImportOptions
	yes, dryRun, asJSON bool
	brain               string
}

func (cmd *importOptions) run(ctx context.Context, c *console, p *ops.Project) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	atTerminal := isTerminal(c.stdin) && isTerminal(c.stdout) && !cmd.asJSON
	scripted := !atTerminal && !cmd.yes && !cmd.Move && !cmd.All && cmd.brain == ""
	cmd.All = cmd.All || scripted
	plan, err := p.PlanImport(ctx, cmd.ImportOptions)
	if err == nil {
		err = cmd.askBrain(ctx, c, plan)
	}
	if err == nil && atTerminal && !cmd.yes && !cmd.dryRun {
		err = reviewImport(ctx, c, p, plan)
	}
	if errors.Is(err, errQuit) {
		c.warnf("nothing was imported here")
		return c.madeNoRule()
	} else if err != nil {
		return err
	}
	result, err := p.Import(ctx, plan, cmd.dryRun)
	if err != nil {
		return err
	}
	if !cmd.asJSON {
		c.printImport(result, cmd.dryRun, cmd.Move)
	} else if err := c.printJSON(result); err != nil {
		return err
	}
	c.adviseImport(plan, result, cmd.dryRun)
	if scripted && len(result.Rules) > 0 {
		c.hintf("this took the parts with no scope too; for a review, run stet import in a terminal, or for its defaults: stet import --yes")
	}

	failed := false
	for _, s := range result.Skipped {
		if s.Failed {
			failed = true
			c.warnf("%s was not read: %s", s.Source, s.Why)
		}
	}
	wrote := !cmd.dryRun && len(result.Rules) > 0
	switch {
	case failed:
		if wrote {
			markPersonalAction()
		}
		return exitStatus(1)
	case !wrote:
		return c.madeNoRule()
	}
	return nil
}

// madeNoRule ends a personal command that changed nothing. It exits 0, but as an
// error, so that the person is not told that an agent made a rule.
func (c *console) madeNoRule() error { return cmp.Or(c.writeErr, error(exitStatus(0))) }

// askBrain has the named client suggest scopes. Naming it is consent to send it the instructions.
func (cmd *importOptions) askBrain(ctx context.Context, c *console, plan *ops.ImportPlan) error {
	if cmd.brain == "" || cmd.brain == "none" {
		return nil
	}
	chosen, err := brain.Find(cmd.brain, "stet import")
	if err != nil {
		return err
	}
	prompt := plan.Prompt()
	if prompt == "" {
		return nil
	}
	if cmd.dryRun {
		c.warnf("without --dry-run, the instructions and the names of the project's folders would go to: %s", chosen.Command())
		return nil
	}
	c.warnf("sending the instructions and the names of the project's folders (%d KB) to: %s", len(prompt)/1000+1, chosen.Command())
	reply, err := chosen.Ask(ctx, prompt)
	if err == nil {
		err = plan.Suggest(ctx, reply)
	}
	return withHint(err, "nothing was imported; try again, or leave out --brain")
}

func (cmd *importOptions) undo(ctx context.Context, c *console, p *ops.Project) error {
	undone, err := p.UndoImport(ctx)
	if err != nil {
		return err
	}
	if cmd.asJSON {
		return c.printJSON(undone)
	}
	done := "undid the import: removed " + plain.Count(undone.Removed, "rule")
	if undone.Reverted > 0 {
		done += ", put back " + plain.Count(undone.Reverted, "rule")
	}
	if len(undone.Restored) > 0 {
		done += ", restored " + plain.Line(strings.Join(undone.Restored, ", "))
	}
	c.printf("%s\n", done)
	return nil
}
