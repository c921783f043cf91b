package cli

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"stet/canon"
	"stet/internal/notify"
	"stet/internal/ops"
	"stet/internal/plain"
)

// An importReview takes a person through a plan in a terminal.
type importReview struct {
	prompter
	p    *ops.Project
	plan *ops.ImportPlan
}

// reviewImport changes a plan as the person says. After errQuit, nothing must be imported.
func reviewImport(ctx context.Context, c *console, p *ops.Project, plan *ops.ImportPlan) error {
	r := importReview{newPrompter(c), p, plan}
	var scoped, unscoped []*ops.ImportUnit
	for _, u := range plan.Units {
		switch {
		case !plan.HasChoice(u):
		case u.Take || u.Why.Kind != ops.LeftNoScope:
			scoped = append(scoped, u)
		default:
			unscoped = append(unscoped, u)
		}
	}
	if err := r.reviewEach(ctx, scoped); err != nil || len(unscoped) == 0 {
		return err
	}
	lines := 0
	for _, u := range unscoped {
		lines += u.Last - u.Line + 1
	}
	r.printf("\nWith no scope, and so left in place: %s, %s.\n", plain.Count(len(unscoped), "unit"), plain.Count(lines, "line"))
	for {
		typed, err := r.readLine(ctx, "Enter leaves them (or review, take them for clients that do not read those files, look, quit): ")
		switch word := matchWord(typed, []string{"leave", "review", "take", "look", "quit"}); {
		case err != nil:
			return err
		case typed == "", word == "leave":
			return nil
		case word == "review":
			return r.reviewEach(ctx, unscoped)
		case word == "take":
			return r.chooseAll(ctx, unscoped, true)
		case word == "look":
			if r.continueInJudge(ctx) {
				return errQuit
			}
		case word == "quit":
			return errQuit
		}
	}
}

// continueInJudge opens the review in the judge, with the choices made so far. If it cannot, it says why.
func (r importReview) continueInJudge(ctx context.Context) (opened bool) {
	address, err := r.judgeAddress(ctx)
	if err != nil {
		r.warnf("cannot go on in the judge: %v", err)
		return false
	}
	markPersonalAction() // the address holds the judge's token
	r.printf("The review goes on in the judge:\n")
	r.showJudge(address, true)
	return true
}

func (r importReview) judgeAddress(ctx context.Context) (string, error) {
	store, err := r.p.Ensure(ctx) // a judge needs a project
	if err != nil {
		return "", err
	}
	if served := store.CheckoutOf(&canon.Item{}).Root(); served != store.Root() {
		return "", fmt.Errorf("it serves %s, and not this worktree", served)
	}
	req, dropped, err := r.plan.AsRequest(ctx)
	if err != nil {
		return "", err
	}
	review, err := json.Marshal(req)
	if err != nil {
		return "", err
	}
	address, err := notify.EnsureJudge(ctx, store)
	if err != nil {
		return "", err
	}
	if dropped > 0 {
		r.warnf("the judge gets the Brain's scopes, but not its %s", plain.Count(dropped, "check"))
	}
	return address + "#import=" + base64.RawURLEncoding.EncodeToString(review), nil
}

func (r importReview) chooseAll(ctx context.Context, units []*ops.ImportUnit, take bool) error {
	for _, u := range units {
		if err := r.plan.Choose(ctx, u, ops.ImportChoice{Take: take}); err != nil {
			return err
		}
	}
	return nil
}

func (r importReview) reviewEach(ctx context.Context, units []*ops.ImportUnit) error {
	for i := 0; i < len(units); {
		u := units[i]
		r.printf("\n%s\n", r.paint(faint, fmt.Sprintf("%d of %d", i+1, len(units))))
		r.show(u)
		words := []string{"keep", "leave", "globs", "on", "check", "back", "defaults", "all", "none", "look", "quit"}
		prompt, others := "Enter keeps it (or leave", ", globs, on"
		if !u.Take {
			prompt = "Left, since " + u.Why.Text + ".\nEnter leaves it (or keep"
		}
		if u.Flags != "" {
			others += ", check"
		}
		typed, err := r.readLine(ctx, prompt+others+", back, look, quit; for the rest: defaults, all, none): ")
		if err != nil {
			return err
		}
		switch word := matchWord(typed, words); word {
		case "keep", "leave":
			err = r.plan.Choose(ctx, u, ops.ImportChoice{Take: word == "keep"})
			i++
		case "globs", "on":
			err = r.rescope(ctx, u, word == "on")
		case "check":
			err = r.plan.Choose(ctx, u, ops.ImportChoice{Take: u.Take, NoCheck: true})
		case "back":
			i = max(i-1, 0)
		case "defaults":
			return nil
		case "all", "none":
			return r.chooseAll(ctx, units[i:], word == "all")
		case "look":
			if r.continueInJudge(ctx) {
				return errQuit
			}
		case "quit":
			return errQuit
		default:
			if typed == "" {
				i++
			} else {
				r.printf("Type one of those: globs and on give it other files or commands, check drops its check, and look goes on in a browser.\n")
			}
		}
		if errors.Is(err, canon.ErrInvalid) {
			r.warnf("%v", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r importReview) rescope(ctx context.Context, u *ops.ImportUnit, commands bool) error {
	prompt := "Globs, or - for every file (Enter keeps them): "
	if commands {
		prompt = "Commands with commas between them, or - for none (Enter keeps them): "
	}
	typed, err := r.readLine(ctx, prompt)
	if err != nil || typed == "" {
		return err
	}
	choice, values := ops.ImportChoice{Take: true}, []string{}
	switch {
	case typed == "-":
	case commands:
		for pattern := range strings.SplitSeq(typed, ",") {
			values = append(values, strings.TrimSpace(pattern))
		}
	default:
		values = append(values, typed)
	}
	if commands {
		choice.On = values
	} else {
		choice.Globs = values
	}
	return r.plan.Choose(ctx, u, choice)
}

// show prints a unit's source beside what it becomes, or above it in a narrow terminal.
func (r importReview) show(u *ops.ImportUnit) {
	source := append([]string{u.Source + ":" + lineRange(u.Line, u.Last), ""}, strings.Split(u.Text, "\n")...)
	rule := append([]string{r.plan.Describe(u), ""}, strings.Split(r.plan.AsSent(u), "\n")...)
	if u.Flags != "" {
		rule = append(rule, "", u.Flags)
	}
	columns := 80
	if f, ok := r.stdout.(*os.File); ok {
		if n, _, err := term.GetSize(int(f.Fd())); err == nil && n > 0 {
			columns = n
		}
	}
	if columns < 70 {
		r.printf("%s\n\n%s\n\n", strings.Join(source, "\n"), strings.Join(rule, "\n"))
		return
	}
	half := (columns - 3) / 2
	left, right := wrapColumn(source, half), wrapColumn(rule, half)
	left = append(left, slices.Repeat([]string{strings.Repeat(" ", half)}, max(0, len(right)-len(left)))...)
	right = append(right, make([]string, len(left)-len(right))...)
	for i := range left {
		r.printf("%s %s %s\n", left[i], r.paint(faint, "│"), strings.TrimRight(right[i], " "))
	}
	r.printf("\n")
}
