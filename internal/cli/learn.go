package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"

	"stet/internal/brain"
	"stet/internal/git"
	"stet/internal/learn"
	"stet/internal/learn/history"
	"stet/internal/plain"
)

var learnCommand = command{
	name:    "learn",
	summary: "propose rules from what you keep telling agents",
	help: `Usage: stet learn [--from DIR] [--neural] [--brain NAME] [--dry-run] [--rebuild] [--json]
       stet learn --load | --unload | --refresh on|off | --forget

Read your past conversations, on this machine, and write a private profile of
what you keep saying. Up to five of your own sentences are proposed as rules for
this project, for you to word. None binds anybody until you accept it.

    --from DIR      read this history in place of your assistants' own
    --neural        fetch a multilingual sentence model, once, and rank with it
                    from now on; it runs here. --neural=false skips it this time
    --model DIR     use the model in this folder from now on, and fetch nothing;
                    "none" forgets the folder
    --brain NAME    let your own claude or codex word and scope
                    the best moments, in one call; "none" never asks
    --dry-run       show the result, and write and send nothing
    --rebuild       find the categories afresh; your edits to the profile stay
    --json          print {moments, wishes, categories, proposals, lift, profile}

    --load          give the profile to your assistants; --unload takes it back
    --refresh on    learn again, briefly, after each conversation; or off
    --forget        unload, stop refreshing, and delete the profile and the
                    moments; proposals stay in each project's queue

    $ stet learn --dry-run
`,
	setup: func(flags *pflag.FlagSet) runFunc {
		var l learning
		flags.StringVar(&l.From, "from", "", "")
		flags.StringVar(&l.brain, "brain", "", "")
		flags.BoolVar(&l.neural, "neural", false, "")
		flags.StringVar(&l.ModelDir, "model", "", "")
		flags.BoolVar(&l.DryRun, "dry-run", false, "")
		flags.BoolVar(&l.Rebuild, "rebuild", false, "")
		flags.BoolVar(&l.Scores, "json", false, "")
		flags.BoolVar(&l.background, "background", false, "") // how the hook starts a refresh
		flags.Lookup("background").Hidden = true
		load, unload, forget, refresh := flags.Bool("load", false, ""), flags.Bool("unload", false, ""), flags.Bool("forget", false, ""), flags.String("refresh", "", "")
		return func(ctx context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
			defer stop()
			l.noModel = flags.Changed("neural") && !l.neural
			var upkeep func(context.Context) ([]string, error)
			switch {
			case *load:
				upkeep = learn.Load
			case *unload:
				upkeep = learn.Unload
			case *forget:
				upkeep = learn.Forget
			case *refresh == "on" || *refresh == "off":
				upkeep = func(context.Context) ([]string, error) { return learn.SetRefresh(*refresh == "on") }
			case flags.Changed("refresh"):
				return usagef("--refresh takes on or off, not %q", *refresh)
			case l.background:
				return learn.Background(ctx, func() error { return l.run(ctx, c) })
			default:
				err := l.run(ctx, c)
				if errors.Is(err, context.Canceled) {
					return errors.New("interrupted; run it again to go on from there")
				}
				return err
			}
			if flags.NFlag() > 1 {
				return usagef("--load, --unload, --refresh and --forget each stand alone")
			}
			lines, err := upkeep(ctx)
			for _, line := range lines {
				c.printf("%s\n", line)
			}
			return err
		}
	},
}

type learning struct {
	learn.Options
	brain           string
	background      bool
	neural, noModel bool // what --neural says, if it is given
}

func (l *learning) run(ctx context.Context, c *console) (err error) {
	var chosen *brain.Brain
	if l.brain != "" && l.brain != "none" {
		if chosen, err = brain.Find(l.brain, "stet learn"); err != nil {
			return err
		}
	}
	if l.Project, err = c.project(); err != nil {
		return err
	}
	l.Project.NotifyProposal = nil // the person is here, or will hear at the next Stop
	l.Queue = l.Project.Exists() && !l.Project.Visiting() || !l.background && git.Top(l.Project.Root()) != ""
	l.Warn, l.Progress = func(text string) { c.warnf("%s", text) }, c.progress()
	if err := l.chooseModel(ctx, c); err != nil {
		return err
	}
	l.Consent = func(prompt string) *brain.Brain { return l.consent(ctx, c, chosen, prompt) }
	result, err := learn.Run(ctx, l.Options)
	if errors.Is(err, history.ErrNoHistory) {
		return withHint(err, "name a folder of transcripts with: stet learn --from DIR")
	} else if err != nil {
		return err
	}
	if l.Scores {
		err = c.printJSON(result)
	} else {
		c.printLearned(result, l.Options)
	}
	if l.From == "" {
		for _, warning := range learn.Warnings() {
			c.warnf("%s", warning)
		}
	}
	if result.BrainErr != nil {
		return errors.Join(result.BrainErr, errors.New("the rest was learned without a Brain"))
	}
	return err
}

// consent shows what would be sent. Naming a Brain is a yes; otherwise only a person at a terminal can give one.
func (l *learning) consent(ctx context.Context, c *console, chosen *brain.Brain, prompt string) *brain.Brain {
	installed := brain.Installed()
	asks := chosen == nil && l.brain == "" && !l.background && !l.DryRun && len(installed) > 0 && isTerminal(c.stdin) && isTerminal(c.stderr)
	if asks {
		chosen, _ = brain.Find(installed[0], "stet learn")
	}
	if chosen == nil {
		return nil
	}
	_, _ = io.WriteString(c.stderr, "\n"+plain.Text(prompt)+"\n")
	switch {
	case l.DryRun:
		c.warnf("without --dry-run, the text above would go to: %s", chosen.Command())
	case !asks:
		c.warnf("the text above goes to: %s", chosen.Command())
	default:
		if yes, _ := c.agrees(ctx, "Send the text above to your "+chosen.Name+", for better names and wordings?"); !yes {
			return nil
		}
	}
	return chosen
}
