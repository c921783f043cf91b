package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/check"
	"stet/internal/field"
	"stet/internal/plain"
	"stet/internal/scope"
	"stet/internal/sweep"
)

// A CheckPreview is what would come of a check as it is being typed.
type CheckPreview struct {
	Problem    string    `json:"problem"`    // why it would be refused
	Suggestion string    `json:"suggestion"` // a forbid pattern that the variants prove
	Provable   bool      `json:"provable"`   // some variant with text lost
	Examples   []Example `json:"examples"`
	Today      string    `json:"today"` // what it flags in the project
	// Flagged is the first hundred of those places.
	Flagged []sweep.Violation `json:"flagged"`
}

// PreviewCheck checks a pattern as saving it would, and writes nothing. The item may be
// nil; one that is still open gives nothing away. If the check is of a
// rule that exists, the exceptions to that rule count.
func (p *Project) PreviewCheck(ctx context.Context, it *canon.Item, of *canon.Entry, c field.Set, globs []string) CheckPreview {
	t := CheckPreview{Examples: []Example{}, Flagged: []sweep.Violation{}}
	var examples []Example
	if it != nil {
		examples = examplesOf(it, it.Verdict)
	}
	bad, good := sides(examples)
	t.Provable = len(bad) > 0
	if c.Terms() == "" {
		t.Suggestion = check.Suggest(bad, good)
		return t
	}
	_, err := prove(c, globs...)
	if err == nil {
		_, err = proveOn(c, globs, examples)
		draft := *cmp.Or(of, &canon.Entry{})
		draft.SetFields(c)
		err = cmp.Or(err, c.StepsFault(globs))
		today, flagged := p.sweepDraft(ctx, draft, globs, time.Second)
		t.Examples = orEmpty(examples)
		t.Today = today
		t.Flagged = orEmpty(flagged[:min(len(flagged), 100)])
	}
	if err != nil {
		t.Problem = err.Error()
	}
	return t
}

// flaggedToday says how much of the project breaks a check, having looked for no longer than limit.
func (p *Project) flaggedToday(ctx context.Context, rule canon.Entry, globs []string, limit time.Duration) string {
	summary, _ := p.sweepDraft(ctx, rule, globs, limit)
	return summary
}

// sweepDraft is [Project.flaggedToday] with the places themselves.
func (p *Project) sweepDraft(ctx context.Context, rule canon.Entry, globs []string, limit time.Duration) (string, []sweep.Violation) {
	if rule.HasSteps() && !rule.Enforced() && len(rule.ForbidCommand) == 0 {
		return "", nil
	}
	if effect := commandEffect(rule); effect != "" && !rule.Enforced() {
		return "it " + effect, nil
	}
	var err error
	if rule.Globs, err = scope.Normalize(p.Root(), globs); err != nil {
		return "", nil
	}
	report, err := sweep.Run(ctx, p.Root(), sweep.Options{Draft: &rule, Limit: limit, Unstarted: !p.personal && (p.store == nil || p.Visiting())})
	if errors.Is(err, canon.ErrNoProject) { // a personal rule, made outside any project
		return "", nil
	} else if err != nil {
		return "what it flags today is not known: " + err.Error(), nil
	}
	lines := len(slices.DeleteFunc(slices.Clone(report.Violations), func(v sweep.Violation) bool { return v.Missing != "" }))
	lacking := len(report.Violations) - lines
	var parts []string
	if rule.Forbid != "" || rule.Pattern != "" {
		parts = append(parts, plain.Count(lines, "line"))
	}
	if rule.Require != "" {
		parts = append(parts, plain.Count(lacking, "file")+" without the required pattern")
	}
	if report.Partial || len(report.Errors) > 0 {
		parts[0] = "at least " + parts[0]
	}
	return "it flags " + strings.Join(parts, " and ") + " in the repo today" + firstPlaces(report), report.Violations
}

// firstPlaces names the first few places that a check flags, and the first file that it could not check.
func firstPlaces(report *sweep.Report) (text string) {
	const most = 3
	var places []string
	for _, v := range report.Violations[:min(len(report.Violations), most)] {
		if place := sweep.Show(v.Path); v.Missing != "" {
			places = append(places, place)
		} else {
			places = append(places, fmt.Sprint(place, ":", v.Line))
		}
	}
	if len(report.Violations) > most {
		places = append(places, "…")
	}
	if len(places) > 0 {
		text = " (" + strings.Join(places, ", ") + ")"
	}
	if unchecked := slices.Concat(report.Errors, report.Warnings); len(unchecked) > 0 {
		text += "; " + unchecked[0]
	}
	return text
}

// reportCheck tells whoever has just stored a check how it stands.
func (p *Project) reportCheck(ctx context.Context, rule canon.Entry) {
	p.warnUnmatched(ctx, rule.With, "it is kept, and making one counts as the change")
	p.warnCommandLike(rule)
	if BrokenCheck(rule) != "" || !rule.Enforced() && len(rule.ForbidCommand) == 0 {
		return
	}
	state := "is enforced"
	if rule.Warn {
		state = "warns"
	}
	if rule.Bad == "" {
		state += ", but its check is unproved"
	}
	p.warnf("rule %s %s; %s", rule.Ref(), state, p.flaggedToday(ctx, rule, rule.Globs, 3*time.Second))
	if rule.Bad == "" {
		p.warnf("hint: prove it with: stet rule edit %s --bad TEXT --good TEXT", rule.Ref())
	}
}
