package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"stet/canon"
	"stet/internal/english"
	"stet/internal/field"
	"stet/internal/ops"
	"stet/internal/plain"
)

// reviewProposal shows a proposal with its evidence, and has the person settle it.
func (j *terminalJudge) reviewProposal(ctx context.Context, it *canon.Item) error {
	d := ops.Decision{Rule: new(it.Question), Globs: append([]string{}, it.Scope()...), Created: it.Created, Personal: j.personal || it.Proposal.User}
	j.printProposed(ctx, it, d)
	for _, e := range it.Proposal.Evidence {
		j.printf("\n    > %s\n", strings.ReplaceAll(plain.Text(e.Quote), "\n", "\n    > "))
		if e.Source != "" {
			j.printf("      %s\n", j.paint(faint, plain.Line(e.Source)))
		}
	}
	for {
		others := "all my repositories, edit, globs, skip, quit"
		if it.Proposal.User && !j.personal {
			j.printf("\nYou said this in several projects, so yes keeps it for all your repositories.\n")
			others = "here only, edit, globs, skip, quit"
		}
		if it.Proposal.Fields().Terms() != "" {
			others = "check, " + others
		}
		typed, err := j.readLine(ctx, "\nMake it a rule? yes, no (or "+others+"): ")
		if err != nil {
			return err
		}
		var ruling ops.Ruling
		switch word := matchWord(typed, []string{"yes", "no", "all my repositories", "here only", "edit", "globs", "check", "skip", "quit"}); word {
		case "yes":
			ruling, err = j.p.Accept(ctx, it.ID, d)
		case "all my repositories", "here only":
			placed := d
			placed.Personal = word != "here only"
			ruling, err = j.p.Accept(ctx, it.ID, placed)
		case "no":
			if typed, err = j.readLine(ctx, "Why? (Enter for no reason): "); err == nil {
				ruling, err = j.p.Reject(ctx, it.ID, ops.Decision{Because: typed, Created: it.Created})
			}
		case "edit", "globs":
			if err := j.amend(ctx, &d, word == "globs"); err != nil {
				return err
			}
			j.printProposed(ctx, it, d)
			continue
		case "check":
			if err := j.amendCheck(ctx, &d); err != nil {
				return err
			}
			j.printProposed(ctx, it, d)
			continue
		case "skip":
			return nil
		case "quit":
			return errQuit
		default:
			j.printf("Type one of those; edit rewords the rule, and globs changes its scope.\n")
			continue
		}
		if errors.Is(err, canon.ErrInvalid) {
			j.warnf("%v", err)
			continue
		} else if err == nil {
			j.printAnswer(ruling)
		}
		return err
	}
}

// amend reads a new wording or a new scope.
func (j *terminalJudge) amend(ctx context.Context, d *ops.Decision, scope bool) error {
	prompt := "The rule (Enter keeps it): "
	if scope {
		prompt = "Globs, or - for every file (Enter keeps them): "
	}
	typed, err := j.readLine(ctx, prompt)
	switch {
	case typed == "":
	case !scope:
		d.Rule = &typed
	case typed == "-":
		d.Globs = []string{}
	default:
		d.Globs = []string{typed}
	}
	return err
}

// amendCheck reads a new forbid pattern, or drops the check.
func (j *terminalJudge) amendCheck(ctx context.Context, d *ops.Decision) error {
	typed, err := j.readLine(ctx, "The pattern to forbid, or - for no check (Enter keeps it): ")
	if typed == "" {
		return err
	}
	if d.Fields == nil {
		d.Fields = field.Change{}
	}
	for i := range field.All {
		switch f := &field.All[i]; {
		case typed == "-" && f.Role == field.Term:
			d.Fields[f] = nil
		case typed != "-" && f.Role == field.Example:
			d.Fields[f] = nil // the proposer's examples were for the old pattern
		case f.Key == "forbid":
			d.Fields[f] = []string{typed}
		}
	}
	return err
}

// printProposed shows the rule that accepting would make, and what it would cover.
func (j *terminalJudge) printProposed(ctx context.Context, it *canon.Item, d ops.Decision) {
	j.printf("Proposed rule: %s%s\n", j.paint(bold, plain.Line(*d.Rule)), j.scopeSuffix(d.Globs, nil))
	if why := english.WeakRule(*d.Rule); why != "" {
		j.printf("That is weak: %s.\n", why)
	}
	p, err := j.projectAt(j.store.CheckoutOf(it).Root())
	var v ops.Preview
	if err == nil {
		v, err = p.Preview(ctx, &j.files, canon.Rule, *d.Rule, d.Globs)
	}
	if c := d.Fields.Apply(it.Proposal.Fields()); err == nil && !c.Empty() {
		if it.Proposal.For != "" {
			j.printf("That is rule %s already; only %s is new.\n", plain.Line(it.Proposal.For), ops.NewPart(it.Proposal))
		}
		j.printFields("  ", c, plain.Text)
		if trial := p.PreviewCheck(ctx, it, nil, c, d.Globs); c.Terms() != "" {
			j.printf("  %s\n", cmp.Or(trial.Problem, trial.Today))
		}
	}
	switch {
	case err != nil:
		j.warnf("%v", err)
	case v.Problem != "":
		j.warnf("%s", v.Problem)
	case len(d.Globs) == 0:
		j.printf("It would apply to every file.\n")
	case v.Files == 0 && v.Complete:
		j.printf("It matches no file yet.\n")
	case v.Complete:
		j.printf("It matches %s, such as %s.\n", plain.Count(v.Files, "file"), plain.Line(v.Sample[0]))
	default:
		j.printf("It matches at least %s.\n", plain.Count(v.Files, "file"))
	}
}
