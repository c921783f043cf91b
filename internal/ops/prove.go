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

func prove(c field.Set, globs ...string) (*check.Check, error) {
	for _, value := range c.Values() {
		if err := RefuseCredentials("check", value); err != nil {
			return nil, err
		}
	}
	compiled, err := check.Prove(c, globs...)
	if err != nil {
		return nil, refusef("%s", strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return compiled, nil
}

// joinFields adds to a rule's fields. Replacing a term takes an edit.
func joinFields(rule canon.Entry, more field.Set) (field.Set, error) {
	joined, clash := rule.Fields().Join(more)
	if clash != nil {
		return joined, refusef("rule %s already says this, with another %s; change it with: stet rule edit %[1]s --%[2]s %s", rule.Ref(), clash.Flag(), clash.Arg)
	} else if joined.String() == rule.Fields().String() {
		return joined, nil
	}
	_, err := prove(joined, rule.Globs...)
	return joined, err
}

// BrokenCheck says why a rule's pattern does not work, or returns "".
func BrokenCheck(rule canon.Entry) string {
	if _, err := check.Compile(rule); err != nil {
		return plain.Line(err.Error())
	} else if err := check.BrokenCommands(rule); err != nil {
		return plain.Line(err.Error())
	}
	return ""
}

// An Example is a variant of a decided question, as evidence for a check.
type Example struct {
	Label   string `json:"label"`
	Won     bool   `json:"won"`
	Flagged int    `json:"flagged"`
	First   string `json:"first"` // what was flagged first
	text    string
}

// examplesOf returns the variants that have text. A verdict in the person's own
// words gives none, unless it turns them all down.
func examplesOf(it *canon.Item, verdict string) (examples []Example) {
	if it.Proposal != nil || !slices.Contains(it.Labels(), verdict) && !slices.Contains([]string{"neither", "none", canon.Rejected}, strings.ToLower(verdict)) {
		return nil
	}
	for _, v := range it.Variants {
		var text strings.Builder
		for _, b := range v.Blocks {
			for line := range strings.SplitSeq(check.NewText(b.Text).String(), "\n") {
				if b.Kind != "diff" {
					text.WriteString(line + "\n")
				} else if strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++ ") {
					text.WriteString(line[1:] + "\n")
				}
			}
		}
		if strings.TrimSpace(text.String()) != "" {
			examples = append(examples, Example{Label: v.Label, Won: v.Label == verdict, text: plain.Text(text.String())})
		}
	}
	return examples
}

func sides(examples []Example) (bad []string, good string) {
	for _, e := range examples {
		if e.Won {
			good = e.text
		} else {
			bad = append(bad, e.text)
		}
	}
	return bad, good
}

// proveOn proves a check against variants, notes in each what it flags, and
// returns the check with their relevant lines as the examples that it lacks.
func proveOn(c field.Set, globs []string, examples []Example) (field.Set, error) {
	compiled, err := prove(c, globs...)
	if err != nil || !compiled.Rule.Enforced() || len(examples) == 0 {
		return c, err
	}
	compiled.ChooseExampleLanguage(sides(examples))
	var faults []string
	for i := range examples {
		e := &examples[i]
		found := compiled.FindInExample(e.text)
		if e.Flagged = len(found); e.Flagged > 0 {
			e.First = found[0].Brief()
		}
		if e.Won && e.Flagged > 0 {
			faults = append(faults, fmt.Sprintf("flags %s, which won (%s)", e.Label, e.First))
		} else if !e.Won && e.Flagged == 0 {
			faults = append(faults, "misses "+e.Label+", which lost")
		}
	}
	if len(faults) > 0 {
		return c, refusef("the check %s", strings.Join(faults, ", and "))
	}
	bad, good := sides(examples)
	bad = append(bad, "")
	// A cut can change what a pattern matches, and an example that does not prove it is worse than none.
	for _, shown := range [][2]string{{compiled.Excerpt(bad[0], good), ""}, {"", compiled.Excerpt(good, bad[0])}} {
		next := c
		next.Bad, next.Good = cmp.Or(c.Bad, shown[0]), cmp.Or(c.Good, shown[1])
		if _, err := prove(next, globs...); err == nil && len([]rune(shown[0]+shown[1])) <= 1000 {
			c = next
		}
	}
	return c, nil
}

// proveWording gives a verdict's rule its fields, once they are proved.
func proveWording(it *canon.Item, verdict string, w *canon.Wording, fields field.Set) error {
	if strings.TrimSpace(w.Text) == "" {
		for f := range fields.Values() {
			return refusef("%s needs a rule to go with it, and this verdict makes none; word one", fieldNoun(f))
		}
	}
	globs := w.Globs
	if globs == nil {
		globs = it.Scope()
	}
	proved, err := proveOn(fields, globs, examplesOf(it, verdict))
	w.Check, w.Options = new(canon.Check(proved.Check)), &proved.Options
	return err
}

// fieldNoun is what a message calls a field.
func fieldNoun(f *field.Field) string {
	if f.Role == field.Setting {
		return "a " + f.Flag()
	}
	return "a check"
}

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
	if t.Provable = len(bad) > 0; c.Terms() == "" {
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
		t.Examples, t.Today, t.Flagged = orEmpty(examples), today, orEmpty(flagged[:min(len(flagged), 100)])
	}
	if err != nil {
		t.Problem = err.Error()
	}
	return t
}

// today says how much of the project breaks a check, having looked for no longer than limit.
func (p *Project) today(ctx context.Context, rule canon.Entry, globs []string, limit time.Duration) string {
	summary, _ := p.sweepDraft(ctx, rule, globs, limit)
	return summary
}

// sweepDraft is [Project.today] with the places themselves.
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

// firstPlaces names the first few places that a check flags, and the first that it could not tell of.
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
		text += "; " + strings.Replace(unchecked[0], "rule 0 ", "it ", 1)
	}
	return text
}

// reportCheck tells whoever has just stored a check how it stands.
func (p *Project) reportCheck(ctx context.Context, rule canon.Entry) {
	p.warnUnmatched(ctx, rule.With, "it is kept, and making one counts as the change")
	if p.warnCommandLike(rule); BrokenCheck(rule) != "" || !rule.Enforced() && len(rule.ForbidCommand) == 0 {
		return
	}
	state := "is enforced"
	if rule.Warn {
		state = "warns"
	}
	if rule.Bad == "" {
		state += ", but its check is unproved"
	}
	p.warnf("rule %s %s; %s", rule.Ref(), state, p.today(ctx, rule, rule.Globs, 3*time.Second))
	if rule.Bad == "" {
		p.warnf("hint: prove it with: stet rule edit %s --bad TEXT --good TEXT", rule.Ref())
	}
}
