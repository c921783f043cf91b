package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/wiring"
)

// clientCommands returns a command for each client.
func clientCommands() (commands []command) {
	for _, client := range wiring.Clients() {
		if client.Name == claudeCommand.name {
			commands = append(commands, claudeCommand)
			continue
		}
		commands = append(commands, command{
			name:    client.Name,
			summary: "wire " + client.Title + " to this project, check the wiring, or remove it",
			help:    fmt.Sprintf(clientHelp, client.Name, client.Title),
			setup:   clientSetup(client),
		})
	}
	return commands
}

const clientHelp = `Usage: stet %[1]s [--project | --user] [--command COMMAND]
       stet %[1]s status [--project | --user] [--json]
       stet %[1]s remove [--project | --user]

Add stet's hooks and its MCP server to this project's %[2]s settings, and
start a project if there is none. Trusting them is left to you. "status" runs the
programs that the settings name, lists what this client cannot do, and exits 1 if
the wiring is missing, broken or skipped. "remove" puts each file back as it was.

    --project          write no path on this machine, so that the team can commit
                       the files; with remove, take out what the team committed
    --user             your own settings instead, for every repository; nothing
                       is written here
    --command COMMAND  what the hooks run: the path of stet-hook, or a command
                       that runs stet
    --remove           the same as remove
    --json             print {client, wired, verified, files, programs, events,
                       commands, problems, warnings, limits}

    $ stet %[1]s && stet %[1]s status
`

// clientSetup is the whole of a command that wires a client.
func clientSetup(client wiring.Client) func(*pflag.FlagSet) runFunc {
	return func(flags *pflag.FlagSet) runFunc {
		w := clientRun{client: client}
		flags.BoolVar(&w.opts.Shared, "project", false, "")
		flags.BoolVar(&w.opts.User, "user", false, "")
		flags.StringVar(&w.opts.Command, "command", "", "")
		flags.Bool("remove", false, "")
		asJSON := flags.Bool("json", false, "")
		return func(ctx context.Context, c *console, args []string) error {
			action, err := w.action(flags, args)
			if err != nil {
				return err
			}
			if !w.opts.User {
				if w.project, err = c.project(); err != nil {
					return err
				}
				w.opts.Root = w.project.WiringRoot()
			}
			switch action {
			case "status":
				return w.status(ctx, c, *asJSON)
			case "remove":
				return withFix(w.remove(ctx, c))
			}
			return withFix(w.add(ctx, c))
		}
	}
}

// A clientRun is one run of a client's command.
type clientRun struct {
	client  wiring.Client
	opts    wiring.Options
	project *ops.Project // nil with --user
}

// action returns "status", "remove" or, to wire, "".
func (w *clientRun) action(flags *pflag.FlagSet, args []string) (string, error) {
	if err := atMost(1, args); err != nil {
		return "", err
	}
	action := strings.Join(args, "")
	if len(args) == 1 && action != "status" && action != "remove" {
		err := usagef("unknown subcommand %q", action)
		if near := nearest(action, []string{"status", "remove"}); near != "" {
			err = withHint(err, "did you mean: stet %s %s", w.client.Name, near)
		}
		return "", err
	}
	if remove, _ := flags.GetBool("remove"); remove && action == "status" {
		return "", usagef("--remove does not go with status")
	} else if remove {
		action = "remove"
	}
	switch {
	case w.opts.User && w.opts.Shared:
		return "", usagef("--user does not go with --project")
	case flags.Changed("json") && action != "status":
		return "", usagef("--json goes only with status")
	case flags.Changed("command") && action != "":
		return "", usagef("--command does not go with %s", action)
	case flags.Changed("command") && strings.TrimSpace(w.opts.Command) == "":
		return "", usagef("--command needs a value")
	}
	return action, nil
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
		steps, s.Problems = s.Problems, nil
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
