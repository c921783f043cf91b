package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"stet/canon"
	"stet/internal/english"
	"stet/internal/notify"
	"stet/internal/ops"
	"stet/internal/plain"
)

// A terminalJudge takes a person through the queue in a terminal.
type terminalJudge struct {
	prompter
	p     *ops.Project
	store *canon.Store
	files ops.FileCache

	personal bool // every rule is for all the person's repositories
}

// judgeInTerminal judges the question that args names or, with none, all that are open.
func judgeInTerminal(ctx context.Context, c *console, args []string, personal bool) error {
	p, err := c.project()
	if err != nil {
		return err
	}
	store, err := p.Store()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	j := &terminalJudge{prompter: newPrompter(c), p: p, store: store, personal: personal}
	if len(args) == 0 {
		err = j.judgeQueue(ctx)
	} else {
		err = j.judgeOne(ctx, args[0])
	}
	switch {
	case ctx.Err() != nil:
		return exitStatus(1)
	case errors.Is(err, errQuit):
		return nil
	}
	return err
}

func (j *terminalJudge) judgeOne(ctx context.Context, id string) error {
	it, err := j.p.Waiting(id)
	if err != nil {
		return questionHint(j.p, id, err)
	}
	return j.judge(ctx, it, it.ID)
}

// judgeQueue reads the queue afresh for each question, since agents go on asking.
func (j *terminalJudge) judgeQueue(ctx context.Context) error {
	shown := map[string]bool{}
	for {
		open, broken, err := j.store.Items(canon.Pending)
		if err != nil {
			return err
		}
		waiting := slices.DeleteFunc(slices.Clone(open), func(it *canon.Item) bool { return shown[it.ID+it.Created] })
		if len(waiting) == 0 {
			for _, b := range broken {
				j.warnf("question %s is damaged: %s; clear it with: stet undo %s", b.ID, b.Error, plain.ShellWord(b.ID))
			}
			if len(open) == 0 {
				j.printf("no open questions\n")
			} else {
				j.printf("%s still open\n", plain.Count(len(open), "question"))
			}
			return nil
		}
		it := waiting[0]
		title := fmt.Sprintf("%d of %d: %s", len(shown)+1, len(shown)+len(waiting), it.ID)
		shown[it.ID+it.Created] = true
		if err := j.judge(ctx, it, title); errors.Is(err, canon.ErrWrongStatus) {
			j.warnf("%v; your answer was not used", err)
		} else if err != nil {
			return err
		}
		j.printf("\n")
	}
}

func (j *terminalJudge) judge(ctx context.Context, it *canon.Item, title string) error {
	j.printf("%s\n", j.paint(faint, title))
	if it.Proposal != nil {
		return j.reviewProposal(ctx, it)
	}
	if whole := j.printBlind(it, math.MaxInt); !whole {
		j.printf("\nType look to see them in a browser.\n")
	}
	for {
		d, err := j.pick(ctx, it)
		if err != nil || d == nil {
			return err
		}
		if d.Because, err = j.readLine(ctx, "Why? "); err != nil {
			return err
		}
		if d.Because == "" {
			j.printf("A verdict needs a reason.\n")
			continue
		}
		d.Created, d.Draft, d.Personal = it.Created, true, j.personal
		ruling, err := j.p.Decide(ctx, it.ID, *d)
		switch {
		case errors.Is(err, canon.ErrInvalid):
			j.warnf("%v", err)
		case err != nil:
			return err
		default:
			return j.revealAndWord(ctx, ruling)
		}
	}
}

// pick returns the person's choice, or nil if they skip the question.
func (j *terminalJudge) pick(ctx context.Context, it *canon.Item) (*ops.Decision, error) {
	labels := it.Labels()
	prompt := "Pick " + plain.Line(strings.Join(labels, ", "))
	words := []string{"other", "look", "skip", "quit"}
	if len(labels) == 1 {
		prompt, words = "Accept it? yes, no", append(words, "yes", "no")
	}
	for {
		typed, err := j.readLine(ctx, "\n"+prompt+" (or other, look, skip, quit): ")
		if err != nil {
			return nil, err
		}
		if label, ok := ops.MatchLabel(it, typed); ok {
			return &ops.Decision{Label: label}, nil
		}
		if n, _ := strconv.Atoi(typed); n >= 1 && n <= len(labels) {
			return &ops.Decision{Label: labels[n-1]}, nil
		}
		switch matchWord(typed, words) {
		case "yes":
			return &ops.Decision{Label: labels[0]}, nil
		case "no":
			return &ops.Decision{Verdict: canon.Rejected}, nil
		case "other":
			if verdict, err := j.readLine(ctx, "Your verdict: "); err != nil || verdict != "" {
				return &ops.Decision{Verdict: verdict}, err
			}
		case "look":
			j.openBrowser(ctx)
		case "skip":
			return nil, nil
		case "quit":
			return nil, errQuit
		default:
			j.printf("Type one of those; other is for a verdict in your own words.\n")
		}
	}
}

// openBrowser opens the judge, for what a terminal cannot show.
func (j *terminalJudge) openBrowser(ctx context.Context) {
	address, err := notify.EnsureJudge(ctx, j.store)
	if err != nil {
		j.warnf("cannot start the judge: %v", err)
		return
	}
	j.showJudge(address, true)
}

// revealAndWord reveals the variants, and asks how to word the rule. The verdict
// stands already, so however this ends, the waiting agents get the rule as it then
// reads. If this process is killed, they get it when the draft's hold runs out.
func (j *terminalJudge) revealAndWord(ctx context.Context, ruling ops.Ruling) error {
	it := ruling.Item
	release := j.p.HoldDraft(it.ID)
	defer release()
	j.printf("\n")
	for _, label := range it.Labels() {
		line := plain.Line(label) + " = " + plain.Clip(plain.Line(it.Map[label]), 200)
		if label == it.Verdict {
			j.printf("    %s\n", j.paint(green, line+"  (your pick)"))
		} else {
			j.printf("    %s\n", line)
		}
	}
	for {
		wording, quit := j.reword(ctx, ruling)
		rule, err := j.p.SettleAsSeen(context.WithoutCancel(ctx), it.ID, wording, new(ruling.Rule.FullRevision()))
		if errors.Is(err, ops.ErrRuleChanged) {
			j.warnf("the rule was changed somewhere else, so your answer was not used")
			if ruling.Rule, err = j.ruleNow(it.ID); err == nil {
				continue
			}
		}
		if errors.Is(err, canon.ErrInvalid) && quit == nil {
			j.warnf("%v", err)
			continue
		} else if err != nil {
			return withHint(err, "see how it stands with: stet await %s --timeout 10", it.ID)
		}
		j.printRule(rule)
		return quit
	}
}

// ruleNow returns a decided question's rule as it now reads, or nil.
func (j *terminalJudge) ruleNow(id string) (*canon.Entry, error) {
	it, _, err := j.store.Item(id)
	if err != nil {
		return nil, err
	}
	return j.store.RuleOf(it)
}

// reword returns the rule's new wording, or nil to leave things as they are.
func (j *terminalJudge) reword(ctx context.Context, ruling ops.Ruling) (*canon.Wording, error) {
	prompt := "Enter keeps it; or type a better one, or - for no rule: "
	if rule := ruling.Rule; rule != nil {
		j.printf("\nThe rule: %s%s\n", j.paint(bold, plain.Line(rule.Text)), j.scopeSuffix(rule.Globs, rule.Tags))
	} else {
		if ruling.Weak != "" {
			j.printf("\nYour reason is too weak for a rule: %s.\n", ruling.Weak)
		}
		prompt = "Type a rule, or Enter for none: "
	}
	if !j.personal {
		j.printf("For all your repositories, first enter a + alone.\n")
	}
	var wording *canon.Wording
	personal := j.personal
	for {
		typed, err := j.readLine(ctx, prompt)
		switch {
		case err != nil:
			return nil, err
		case typed == "":
			return wording, nil
		case typed == "-":
			return &canon.Wording{}, nil
		case typed == "+":
			personal = true
			if wording != nil {
				wording.Personal = true
			} else if ruling.Rule != nil {
				wording = &canon.Wording{Text: ruling.Rule.Text + "\n" + ruling.Rule.Detail(), Personal: true}
			}
			j.printf("It will hold in all your repositories.\n")
			continue
		}
		wording = &canon.Wording{Text: typed, Personal: personal}
		why := english.WeakRule(typed)
		if why == "" {
			return wording, nil
		}
		j.printf("That is weak: %s.\n", why)
		prompt = "Enter keeps it anyway; or type a better one, or - for no rule: "
	}
}
