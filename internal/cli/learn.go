package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"stet/internal/brain"
	"stet/internal/git"
	"stet/internal/learn"
	"stet/internal/learn/history"
	"stet/internal/plain"
)

var learnCommand = command{
	name:    "learn",
	summary: "propose rules from what you keep telling agents",
	about: `Read your past conversations, on this machine, and write a private profile of
what you keep saying. Up to five of your own sentences are proposed as rules for
this project.`,
	example: `stet learn --dry-run`,
	setup: func(flags *flagSet) runFunc {
		var l learnOptions
		bind(flags, &l.From, "from", dirOperand, "read the conversations in DIR instead of your clients' own")
		bind(flags, &l.neural, "neural", noValue, "download a multilingual sentence model once, and run it here from now on; --neural=false skips it this time")
		bind(flags, &l.ModelDir, "model", dirOperand, `use the model in DIR from now on, and download nothing; "none" forgets DIR`)
		bind(flags, &l.brain, "brain", brainOperand, "have that client word the best findings as rules, in one call")
		bind(flags, &l.DryRun, "dry-run", noValue, "show the result, and write and send nothing")
		bind(flags, &l.Rebuild, "rebuild", noValue, "find the categories afresh; your edits to the profile stay")
		bind(flags, &l.Scores, "json", noValue, "print {moments, wishes, categories, proposals, lift, profile}")
		flags.heading = "Each of these stands alone"
		load := flags.toggle("load", "give the profile to your clients")
		unload := flags.toggle("unload", "take it back")
		refresh := flags.text("refresh", oneOf("on", "off"), "learn again, briefly, after each conversation")
		forget := flags.toggle("forget", "unload, stop refreshing, and delete the profile and all that was learned; proposals stay")
		flags.BoolVar(&l.background, "background", false, "") // unlisted: the hook starts a refresh with it
		flags.Lookup("background").Hidden = true
		return func(ctx context.Context, c *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
			defer stop()
			l.noModel = flags.Changed("neural") && !l.neural
			var manage func(context.Context) ([]string, error)
			switch {
			case *load:
				manage = learn.Load
			case *unload:
				manage = learn.Unload
			case *forget:
				manage = learn.Forget
			case *refresh == "on" || *refresh == "off":
				manage = func(context.Context) ([]string, error) { return learn.SetRefresh(*refresh == "on") }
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
			lines, err := manage(ctx)
			for _, line := range lines {
				c.printf("%s\n", line)
			}
			return err
		}
	},
}

type learnOptions struct {
	learn.Options
	brain           string
	background      bool
	neural, noModel bool // what --neural says, if it is given
}

func (l *learnOptions) run(ctx context.Context, c *console) (err error) {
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
	l.Warn = func(text string) { c.warnf("%s", text) }
	l.Progress = c.progress()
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

// consent shows the prompt, and returns the client that may be sent it, or nil.
// Naming one with --brain is consent; otherwise only a person at a terminal can give it.
func (l *learnOptions) consent(ctx context.Context, c *console, chosen *brain.Brain, prompt string) *brain.Brain {
	installed := brain.Installed()
	asks := chosen == nil && l.brain == "" && !l.background && !l.DryRun && len(installed) > 0 && isTerminal(c.stdin) && isTerminal(c.stderr)
	if asks {
		chosen, _ = brain.Find(installed[0], "stet learn") // if that fails, there is nothing to offer
	}
	if chosen == nil {
		return nil
	}
	c.writeStderr("\n" + plain.Text(prompt) + "\n")
	switch {
	case l.DryRun:
		c.warnf("without --dry-run, the text above would go to: %s", chosen.Command())
	case !asks:
		c.warnf("the text above goes to: %s", chosen.Command())
	default:
		if yes, _ := c.confirm(ctx, "Send the text above to your "+chosen.Name+", for better names and wordings?"); !yes {
			return nil
		}
	}
	return chosen
}
