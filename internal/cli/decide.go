package cli

import (
	"context"
	"errors"
	"strings"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/safefile"
)

var decideCommand = command{
	name:     "decide",
	summary:  "judge the open questions in the terminal",
	personal: true,
	fromLine: answerLineArgs,
	args:     []operand{{name: "ID", complete: waitingIDs, optional: true}, {name: "LABEL", complete: itemLabels, optional: true}},
	about: `Give a verdict. That frees the question's files and reveals which variant was
which. In a terminal, with no LABEL, stet takes you through one question or the
whole queue. Otherwise give ID, --because and
the LABEL that you pick, unless there is only one.

Your reason becomes a rule, with the question's globs and tags, unless a rule
already says the same. A check must
flag each variant that lost, and not the one that won.`,
	example: `stet decide empty-cart B --because "Empty states name the next step"`,
	setup: func(flags *flagSet) runFunc {
		var d ops.Decision
		bind(flags, &d.Because, "because", textOperand, "your reason; a weak one makes no rule")
		bind(flags, &d.Verdict, "verdict", textOperand, `your own verdict in place of a label, such as "neither"`)
		rule := flags.text("rule", textOperand, "make this the rule instead")
		noRule := flags.toggle("no-rule", "make no rule")
		bind(flags, &d.Personal, "user", noValue, "keep the rule for all your repositories")
		d.Fields = fieldFlags(flags)
		return func(ctx context.Context, c *console, args []string) error {
			if err := atMost(2, args); err != nil {
				return withHint(err, "put the reason in quotes, after --because")
			}
			if len(args) == 2 {
				d.Label = args[1]
			}
			if flags.Changed("rule") || *noRule {
				d.Rule = rule
			}
			interactive := len(args) < 2 && (flags.NFlag() == 0 || flags.NFlag() == 1 && d.Personal)
			switch {
			case interactive && isTerminal(c.stdin):
				return judgeInTerminal(ctx, c, args, d.Personal)
			case interactive:
				return withHint(usagef("decide needs a terminal to walk the queue"),
					"without one: stet decide ID LABEL --because TEXT; stet status lists the ids")
			case len(args) == 0:
				return withHint(usagef("the question's id is missing"), "see the questions with: stet status")
			case d.Label != "" && flags.Changed("verdict"):
				return usagef("give a label or --verdict, not both")
			case strings.TrimSpace(d.Because) == "":
				return usagef("a verdict needs its reason: --because TEXT")
			case flags.Changed("rule") && *noRule:
				return usagef("give --rule or --no-rule, not both")
			case d.Personal && *noRule:
				return usagef("give --user or --no-rule, not both")
			case flags.Changed("rule") && strings.TrimSpace(*rule) == "":
				return withHint(usagef("--rule is empty"), "to make no rule, use --no-rule")
			}
			return decide(ctx, c, args[0], d)
		}
	},
}

func decide(ctx context.Context, c *console, id string, d ops.Decision) error {
	p, err := c.project()
	if err != nil {
		return err
	}
	ruling, err := p.Decide(ctx, id, d)
	if err != nil {
		return questionHint(p, id, err)
	}
	if ruling.Item.Proposal != nil {
		c.printAnswer(ruling)
		return nil
	}
	c.printf("verdict: %s\nrevealed: %s\n", ruling.Item.Verdict, plain.Line(ruling.Item.Revealed))
	c.printRule(ruling.Rule)
	if ruling.Weak != "" {
		add := "stet rule TEXT"
		for _, g := range ruling.Item.Globs {
			add += " --globs " + plain.ShellWord(g)
		}
		c.warnf("the verdict stands, but its reason is too weak for a rule: %s", ruling.Weak)
		c.hintf("to add one: %s", add)
	}
	return nil
}

// printAnswer confirms a yes or a no.
func (c *console) printAnswer(r ops.Ruling) {
	if r.Item.Verdict == canon.Rejected {
		c.printf("rejected %s\n", r.Item.ID)
		return
	}
	c.printf("accepted %s\n", r.Item.ID)
	if len(r.Item.Variants) > 1 { // a relayed answer
		c.printf("verdict: %s\nrevealed: %s\n", r.Item.Verdict, plain.Line(r.Item.Revealed))
	}
	c.printRule(r.Rule)
}

func (c *console) printRule(rule *canon.Entry) {
	if rule == nil {
		c.printf("no rule\n")
	} else {
		c.printEntry("", canon.Rule, *rule)
	}
}

// questionHint adds the next step to an error about a question.
func questionHint(p *ops.Project, id string, err error) error {
	if !p.Exists() || errors.Is(err, safefile.ErrBusy) {
		return err
	}
	switch _, status, itemErr := p.Item(id); {
	case (status == canon.Pending || status == canon.Decided) && itemErr != nil:
		return withHint(err, "clear it with: stet undo %s", plain.ShellWord(id))
	case status == canon.Decided && errors.Is(err, canon.ErrWrongStatus):
		return withHint(err, "to decide it again, first run: stet undo %s", plain.ShellWord(id))
	case errors.Is(err, canon.ErrInvalid):
		return err
	}
	return withHint(err, "see the ids of the questions and proposals with: stet status")
}
