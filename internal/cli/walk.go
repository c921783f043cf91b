package cli

import (
	"bufio"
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

// errLeft reports that the person quit, by word or signal, or that their terminal closed.
var errLeft = errors.New("the person left")

// A walker takes a person through the queue in a terminal.
type walker struct {
	*console
	p     *ops.Project
	store *canon.Store
	lines *bufio.Reader
	files ops.FileCache

	personal bool // every rule is for all the person's repositories
}

// walk judges the question that args names or, with none, all that are open.
func walk(ctx context.Context, c *console, args []string, personal bool) error {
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
	w := &walker{console: c, p: p, store: store, lines: bufio.NewReader(c.stdin), personal: personal}
	if len(args) == 0 {
		err = w.queue(ctx)
	} else {
		err = w.one(ctx, args[0])
	}
	switch {
	case ctx.Err() != nil:
		return exitStatus(1)
	case errors.Is(err, errLeft):
		return nil
	}
	return err
}

func (w *walker) one(ctx context.Context, id string) error {
	it, err := w.p.Waiting(id)
	if err != nil {
		return questionHint(w.p, id, err)
	}
	return w.judge(ctx, it, it.ID)
}

// queue reads the queue afresh for each question, since agents go on asking.
func (w *walker) queue(ctx context.Context) error {
	shown := map[string]bool{}
	for {
		open, broken, err := w.store.Items(canon.Pending)
		if err != nil {
			return err
		}
		waiting := slices.DeleteFunc(slices.Clone(open), func(it *canon.Item) bool { return shown[it.ID+it.Created] })
		if len(waiting) == 0 {
			for _, b := range broken {
				w.warnf("question %s is damaged: %s; clear it with: stet undo %s", b.ID, b.Error, plain.ShellWord(b.ID))
			}
			if len(open) == 0 {
				w.printf("no open questions\n")
			} else {
				w.printf("%s still open\n", plain.Count(len(open), "question"))
			}
			return nil
		}
		it := waiting[0]
		title := fmt.Sprintf("%d of %d: %s", len(shown)+1, len(shown)+len(waiting), it.ID)
		shown[it.ID+it.Created] = true
		if err := w.judge(ctx, it, title); errors.Is(err, canon.ErrWrongStatus) {
			w.warnf("%v; your answer was not used", err)
		} else if err != nil {
			return err
		}
		w.printf("\n")
	}
}

func (w *walker) judge(ctx context.Context, it *canon.Item, title string) error {
	w.printf("%s\n", w.paint(faint, title))
	if it.Proposal != nil {
		return w.review(ctx, it)
	}
	if whole := w.printBlind(it, math.MaxInt); !whole {
		w.printf("\nType look to see them in a browser.\n")
	}
	for {
		d, err := w.pick(ctx, it)
		if err != nil || d == nil {
			return err
		}
		if d.Because, err = w.readLine(ctx, "Why? "); err != nil {
			return err
		}
		if d.Because == "" {
			w.printf("A verdict needs a reason.\n")
			continue
		}
		d.Created, d.Draft, d.Personal = it.Created, true, w.personal
		ruling, err := w.p.Decide(ctx, it.ID, *d)
		switch {
		case errors.Is(err, canon.ErrInvalid):
			w.warnf("%v", err)
		case err != nil:
			return err
		default:
			return w.conclude(ctx, ruling)
		}
	}
}

// pick returns the person's choice, or nil if they skip the question.
func (w *walker) pick(ctx context.Context, it *canon.Item) (*ops.Decision, error) {
	labels := it.Labels()
	prompt := "Pick " + plain.Line(strings.Join(labels, ", "))
	words := []string{"other", "look", "skip", "quit"}
	if len(labels) == 1 {
		prompt, words = "Accept it? yes, no", append(words, "yes", "no")
	}
	for {
		typed, err := w.readLine(ctx, "\n"+prompt+" (or other, look, skip, quit): ")
		if err != nil {
			return nil, err
		}
		if label, ok := ops.MatchLabel(it, typed); ok {
			return &ops.Decision{Label: label}, nil
		}
		if n, _ := strconv.Atoi(typed); n >= 1 && n <= len(labels) {
			return &ops.Decision{Label: labels[n-1]}, nil
		}
		switch complete(typed, words) {
		case "yes":
			return &ops.Decision{Label: labels[0]}, nil
		case "no":
			return &ops.Decision{Verdict: canon.Rejected}, nil
		case "other":
			if verdict, err := w.readLine(ctx, "Your verdict: "); err != nil || verdict != "" {
				return &ops.Decision{Verdict: verdict}, err
			}
		case "look":
			w.look(ctx)
		case "skip":
			return nil, nil
		case "quit":
			return nil, errLeft
		default:
			w.printf("Type one of those; other is for a verdict in your own words.\n")
		}
	}
}

// complete returns the first of words that starts as typed, or "".
func complete(typed string, words []string) string {
	if i := slices.IndexFunc(words, func(w string) bool { return strings.HasPrefix(w, strings.ToLower(typed)) }); i >= 0 && typed != "" {
		return words[i]
	}
	return ""
}

// look shows the judge, for what a terminal cannot.
func (w *walker) look(ctx context.Context) {
	address, err := notify.EnsureJudge(ctx, w.store)
	if err != nil {
		w.warnf("cannot start the judge: %v", err)
		return
	}
	new(serveOptions).present(w.console, address)
}

// conclude reveals the variants and has the rule worded. The verdict stands
// already, so however this ends, the waiting agents are released.
func (w *walker) conclude(ctx context.Context, ruling ops.Ruling) error {
	it := ruling.Item
	defer w.p.HoldDraft(it.ID)()
	w.printf("\n")
	for _, label := range it.Labels() {
		line := plain.Line(label) + " = " + plain.Clip(plain.Line(it.Map[label]), 200)
		if label == it.Verdict {
			w.printf("    %s\n", w.paint(green, line+"  (your pick)"))
		} else {
			w.printf("    %s\n", line)
		}
	}
	for {
		wording, left := w.reword(ctx, ruling)
		rule, err := w.p.SettleAsSeen(context.WithoutCancel(ctx), it.ID, wording, new(ruling.Rule.FullRevision()))
		if errors.Is(err, ops.ErrRuleChanged) {
			w.warnf("the rule was changed somewhere else, so your answer was not used")
			if ruling.Rule, err = w.ruleNow(it.ID); err == nil {
				continue
			}
		}
		if errors.Is(err, canon.ErrInvalid) && left == nil {
			w.warnf("%v", err)
			continue
		} else if err != nil {
			return withHint(err, "see how it stands with: stet await %s --timeout 10", it.ID)
		}
		w.printRule(rule)
		return left
	}
}

// ruleNow returns a decided question's rule as it now reads, or nil.
func (w *walker) ruleNow(id string) (*canon.Entry, error) {
	it, _, err := w.store.Item(id)
	if err != nil {
		return nil, err
	}
	return w.store.RuleOf(it)
}

// reword returns the rule's new wording, or nil to leave things as they are.
func (w *walker) reword(ctx context.Context, ruling ops.Ruling) (*canon.Wording, error) {
	prompt := "Enter keeps it; or type a better one, or - for no rule: "
	if rule := ruling.Rule; rule != nil {
		w.printf("\nThe rule: %s%s\n", w.paint(bold, plain.Line(rule.Text)), w.scopeSuffix(rule.Globs, rule.Tags))
	} else {
		if ruling.Weak != "" {
			w.printf("\nYour reason is too weak for a rule: %s.\n", ruling.Weak)
		}
		prompt = "Type a rule, or Enter for none: "
	}
	if !w.personal {
		w.printf("For all your repositories, first enter a + alone.\n")
	}
	var wording *canon.Wording
	personal := w.personal
	for {
		typed, err := w.readLine(ctx, prompt)
		switch {
		case err != nil:
			return nil, err
		case typed == "":
			return wording, nil
		case typed == "-":
			return &canon.Wording{}, nil
		case typed == "+":
			if personal = true; wording != nil {
				wording.Personal = true
			} else if ruling.Rule != nil {
				wording = &canon.Wording{Text: ruling.Rule.Text + "\n" + ruling.Rule.Detail(), Personal: true}
			}
			w.printf("It will hold in all your repositories.\n")
			continue
		}
		wording = &canon.Wording{Text: typed, Personal: personal}
		why := english.WeakRule(typed)
		if why == "" {
			return wording, nil
		}
		w.printf("That is weak: %s.\n", why)
		prompt = "Enter keeps it anyway; or type a better one, or - for no rule: "
	}
}

// readLine prompts for one line. After errLeft it must not be called again.
func (w *walker) readLine(ctx context.Context, prompt string) (string, error) {
	w.printf("%s", prompt)
	typed := make(chan string, 1)
	go func() {
		defer close(typed)
		if line, err := w.lines.ReadString('\n'); err == nil {
			typed <- line
		}
	}()
	select {
	case line, ok := <-typed:
		if ok {
			return plain.Line(line), nil
		}
	case <-ctx.Done():
	}
	w.printf("\n")
	return "", errLeft
}
