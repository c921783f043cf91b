package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/wiring"
)

// clientCommands returns a command for each client.
func clientCommands() (commands []command) {
	for _, client := range wiring.Clients() {
		commands = append(commands, command{
			name:    client.Name,
			summary: "wire " + client.Title + " to stet, check the wiring, or remove it",
			about: `Add stet's hooks and its MCP server to the client's settings for
this project, and start a project if there is none. Claude Code also gets /stet,
/stet-undo and /stet-rule. If the client asks whether to trust stet, you answer.`,
			example: fmt.Sprintf("stet %s && stet %[1]s status", client.Name),
			setup:   func(flags *flagSet) runFunc { return declareClient(client, flags) },
		})
	}
	return commands
}

// A clientRun is one run of a client's command.
type clientRun struct {
	client  wiring.Client
	opts    wiring.Options
	asJSON  bool
	project *ops.Project // nil with --user
}

func declareClient(client wiring.Client, flags *flagSet) runFunc {
	w := &clientRun{client: client}
	bind(flags, &w.opts.Shared, "project", noValue, "use settings that the team can commit, with no path of this machine")
	bind(flags, &w.opts.User, "user", noValue, "use your own settings, for all your repositories")
	bind(flags, &w.opts.Command, "command", commandOperand, "what the hooks run: the path of stet-hook, or a command that runs stet")
	asRemove := flags.toggle("remove", "the same as the subcommand remove")
	bind(flags, &w.asJSON, "json", noValue, "with status: print {client, wired, verified, files, programs, events, commands, problems, warnings, limits}")
	flags.subcommand(subcommand{
		name: "status", flags: []string{"project", "user", "json"}, run: w.inProject(w.status),
		summary: "run the programs that the settings name, show when each event last fired, and exit 1 if the wiring does not work",
	})
	remove := subcommand{
		name: "remove", flags: []string{"project", "user", "remove"}, run: w.inProject(w.remove),
		summary: "put each settings file back as it was; to take stet's block out of AGENTS.md and CLAUDE.md too, run stet sync --remove",
	}
	flags.subcommand(remove)
	return func(ctx context.Context, c *console, args []string) error {
		switch {
		case len(args) > 0:
			return flags.unknownSubcommand(args[0])
		case flags.Changed("json"):
			return usagef("--json goes only with status")
		case *asRemove:
			if err := flags.refuseOtherFlags(remove); err != nil {
				return err
			}
			return remove.run(ctx, c, nil)
		case flags.Changed("command") && strings.TrimSpace(w.opts.Command) == "":
			return usagef("--command needs a value")
		}
		return w.inProject(w.add)(ctx, c, nil)
	}
}

// inProject wraps add, status or remove. It first opens the project, unless --user is given.
func (w *clientRun) inProject(run func(context.Context, *console) error) runFunc {
	return func(ctx context.Context, c *console, args []string) error {
		if err := atMost(0, args); err != nil {
			return err
		}
		if w.opts.User && w.opts.Shared {
			return usagef("--user does not go with --project")
		}
		if !w.opts.User {
			p, err := c.project()
			if err != nil {
				return err
			}
			w.project = p
			w.opts.Root = p.WiringRoot()
		}
		return withFix(run(ctx, c))
	}
}

func (w *clientRun) add(ctx context.Context, c *console) error {
	title := w.client.Title
	if w.opts.User {
		title += ", in all your repositories,"
	} else {
		w.project.WarnIfOutside()
		if err := canon.Unstarted(w.opts.Root).CheckedOut(); err != nil {
			return err
		}
	}
	plan, err := w.client.Add(ctx, w.opts)
	if err != nil {
		return err
	}
	changed, err := c.applyPlan(plan)
	if err != nil {
		return err
	}
	if !w.opts.User && (!w.project.Exists() || w.project.Visiting()) { // after the settings, so that a failure there changes nothing
		p, err := c.projectAt(w.opts.Root)
		if err != nil {
			return err
		}
		_, synced, err := p.Init(ctx)
		if err != nil {
			return syncHint(err)
		}
		c.printf("started a project in %s\n", p.Root())
		c.printSynced(synced)
		changed = true
	}
	s := w.client.Inspect(ctx, w.opts)
	var steps []wiring.Problem
	if !slices.ContainsFunc(s.Problems, func(p wiring.Problem) bool { return !p.Step }) {
		// Nothing is broken: all that remains is for the person to do, such as trusting the hooks.
		steps = s.Problems
		s.Problems = nil
	}
	if err := c.printProblems(s); err != nil {
		return err
	}
	if len(plan.Shareable) > 0 {
		c.printf("the wiring has no path on this machine; to share it, commit %s\n", strings.Join(plan.Shareable, " and "))
	}
	switch {
	case len(steps) > 0:
		c.printf("%s is wired, but not yet at work\n", title)
	case changed:
		c.printf("%s is wired, from its next launch\n", title)
	default:
		c.printf("%s is already wired\n", title)
	}
	for _, step := range steps {
		c.printf("    %s\n    next: %s\n", step.Message, step.Fix)
	}
	return nil
}

func (w *clientRun) remove(ctx context.Context, c *console) error {
	plan, err := w.client.Remove(ctx, w.opts)
	if err != nil {
		return err
	}
	changed, err := c.applyPlan(plan)
	if err == nil && !changed && len(plan.Notes) == 0 {
		c.printf("nothing to remove\n")
	}
	if err == nil && !w.opts.User && w.client.HasUserHooks() {
		c.warnf("your own settings still run stet here; take it out of them with: stet %s remove --user", w.client.Name)
	}
	return err
}

func (c *console) applyPlan(plan *wiring.Plan) (changed bool, err error) {
	changes, err := plan.Apply()
	if err != nil {
		return false, err
	}
	for _, change := range changes {
		c.printf("%-9s %s\n", change.Action, change.Path)
	}
	for _, note := range plan.Notes {
		c.warnf("%s", note)
	}
	return len(changes) > 0, nil
}

// withFix makes a hint of the fix that a wiring error carries.
func withFix(err error) error {
	if problem, ok := errors.AsType[*wiring.Problem](err); ok {
		return withHint(err, "%s", problem.Fix)
	}
	return err
}
