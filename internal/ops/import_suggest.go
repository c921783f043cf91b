package ops

import (
	"context"
	"fmt"
	"time"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/importer"
	"stet/internal/plain"
)

// Prompt returns what a model (the --brain) would be asked, or "" if there is nothing to ask about.
func (plan *ImportPlan) Prompt() string {
	units := map[int]importer.Unit{}
	for i, u := range plan.Units {
		if plan.suggestible(u) {
			units[i+1] = u.Unit
		}
	}
	if len(units) == 0 {
		return ""
	}
	prompt, leftOut := importer.Prompt(units, plan.files.Paths())
	if leftOut > 0 {
		plan.project.warnf("%s did not fit in the question; ask about their files alone with: stet import --brain NAME FILE", plain.Count(leftOut, "unit"))
	}
	return prompt
}

func (plan *ImportPlan) suggestible(u *ImportUnit) bool {
	return !u.Barred && u.Rule == nil && !u.file.Rules
}

// Suggest takes from the model's reply what can be verified, and warns of the rest. It comes before any review.
func (plan *ImportPlan) Suggest(ctx context.Context, reply string) error {
	suggestions, complaints, err := importer.Suggestions(reply)
	if err != nil {
		return err
	}
	for _, s := range suggestions {
		if s.ID < 1 || s.ID > len(plan.Units) || !plan.suggestible(plan.Units[s.ID-1]) {
			complaints = append(complaints, fmt.Sprintf("there is no unit %d", s.ID))
			continue
		}
		u := plan.Units[s.ID-1]
		if err := plan.applySuggestion(ctx, u, s); err != nil {
			complaints = append(complaints, fmt.Sprintf("%s:%d: %v", u.Source, u.Line, err))
		}
	}
	for _, complaint := range complaints {
		plan.project.warnf("a suggestion was dropped: %s", complaint)
	}
	plan.setDefaults()
	return nil
}

// applySuggestion changes a unit as suggested. If only the check is unsound, the scope is still used.
func (plan *ImportPlan) applySuggestion(ctx context.Context, u *ImportUnit, s importer.Suggestion) error {
	if s.Leave {
		u.Why = whyBrainLeft
		return nil
	}
	next := u.Unit
	next.Set, next.Globs, next.ScopedBy = onlyCommands(s.Set), s.Globs, importer.ByBrain
	switch {
	case len(s.Globs) > 0:
		if name := plan.firstOutside(s.Globs, u.file.Globs); name != "" {
			return refusef("its file does not govern %s", name)
		}
	case len(s.On) > 0:
		next.Globs = u.file.Globs
	default:
		next.Globs, next.ScopedBy = u.Globs, u.ScopedBy
	}
	if len(s.Globs)+len(s.On) > 0 {
		if err := plan.rescope(ctx, u, next); err != nil {
			return err
		}
	}
	if s.Terms() == onlyCommands(s.Set).Terms() {
		return nil
	}
	next.Set = s.Set
	for f := range s.Values() {
		if f.Provable() && (s.Bad == "" || s.Good == "") {
			return refusef("its check has no examples to prove it")
		}
	}
	before := u.Unit
	err := plan.rescope(ctx, u, next)
	u.Caution, u.Doubtful = before.Caution, before.Doubtful // a check says nothing of the scope
	return err
}

// firstOutside returns a file that globs cover and limit does not, or "".
func (plan *ImportPlan) firstOutside(globs, limit []string) string {
	covered := plan.files.Compile(limit...)
	for name := range plan.files.Matches(globs...) {
		if len(limit) > 0 && !covered.Match(name) {
			return name
		}
	}
	return ""
}

// onlyCommands returns the commands that a rule comes before, without its checks.
func onlyCommands(s field.Set) field.Set {
	return field.Set{Options: field.Options{On: canon.Entry{Options: s.Options}.Commands()}}
}

// wouldFlag says what a rule's check would flag, or returns "".
func (plan *ImportPlan) wouldFlag(ctx context.Context, rule canon.Entry) string {
	if !rule.Enforced() && len(rule.ForbidCommand) == 0 {
		return ""
	}
	return plan.project.flaggedToday(ctx, rule, rule.Globs, 3*time.Second)
}
