package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"stet/canon"
	"stet/internal/agentsmd"
	"stet/internal/agenttext"
	"stet/internal/ops"
)

// A rescope is a repair that gives an entry new globs.
type rescope struct {
	kind     canon.Kind
	revision string // of the entry when it was examined
	globs    []string
	rewrite  bool // write them even if they read the same
}

// rescopeProblem returns a problem whose fix is new globs. It is safe if sure is set and the globs are valid.
func (x *exam) rescopeProblem(problem string, kind canon.Kind, e canon.Entry, globs []string, sure bool) Problem {
	p := Problem{Kind: problem, ID: e.ID, Fix: command(kind, "edit", e) + globsFlag(globs)}
	revision := e.Revision()
	e.Globs = globs
	if checked, err := x.store.Check(kind, e); err == nil && sure {
		p.Safe = true
		p.rescope = &rescope{kind: kind, revision: revision, globs: checked.Globs}
	}
	return p
}

// Repair makes the safe repairs, and reports them with the problems that remain.
// If one fails, the others are still made, and the report is still valid.
func Repair(ctx context.Context, p *ops.Project) (Report, error) {
	// One repair can uncover another: an anchor is looked for once its scope has followed a rename.
	const rounds = 5
	fixed := []string{}
	for round := 0; ; round++ {
		report, err := Examine(ctx, p)
		report.Fixed = fixed
		if err != nil || round == rounds {
			return report, err
		}
		done, err := repair(ctx, p, report.Problems)
		if len(done) == 0 {
			return report, err
		}
		fixed = append(fixed, done...)
	}
}

// repair makes one round of repairs, and describes each.
func repair(ctx context.Context, p *ops.Project, problems []Problem) (done []string, err error) {
	// The other problems were found without the lost entries, so they wait for the next round.
	done, restoreErr := restore(ctx, p, problems)
	if len(done) > 0 {
		return done, restoreErr
	}
	store, err := p.Store()
	if err != nil || !slices.ContainsFunc(problems, func(p Problem) bool { return p.Safe }) {
		return nil, cmp.Or(restoreErr, err)
	}
	has := func(kind string) bool {
		return slices.ContainsFunc(problems, func(p Problem) bool { return p.Kind == kind })
	}
	errs := []error{restoreErr}
	err = store.Update(ctx, func(tx *canon.Tx) error {
		if missing := store.MissingGitFiles(); has(kindGitFile) {
			if err := tx.RestoreGitFiles(); err != nil {
				return err
			}
			for _, name := range missing {
				done = append(done, "restored "+name)
			}
		}
		for _, kind := range kinds {
			moved, err := applyScopes(tx, kind, problems)
			done = append(done, moved...)
			errs = append(errs, err)
			if slices.ContainsFunc(problems, func(p Problem) bool { return p.tidy == kind }) {
				tidied, err := tx.Tidy(kind)
				done = append(done, tidied...)
				errs = append(errs, err)
			}
		}
		return nil
	})
	errs = append(errs, err)
	// A block that these changes have put out of date is found in the next round.
	if has(kindStaleBlock) {
		results, err := p.Resync(ctx)
		for _, r := range results {
			if r.Change != agentsmd.Unchanged && r.Change != agentsmd.Skipped {
				done = append(done, fmt.Sprint(r.Change, " ", r.File))
			}
		}
		alreadyReported := agentsmd.FileErrors(err) != nil && has(kindDamagedBlock)
		if !alreadyReported {
			errs = append(errs, err)
		}
	}
	return done, errors.Join(errs...)
}

// applyScopes gives entries their new globs. It skips an entry that has changed since it was examined.
func applyScopes(tx *canon.Tx, kind canon.Kind, problems []Problem) (done []string, err error) {
	byID := map[string]*rescope{}
	for _, p := range problems {
		if p.rescope != nil && p.rescope.kind == kind {
			byID[p.ID] = p.rescope
		}
	}
	if len(byID) == 0 {
		return nil, nil
	}
	err = tx.EditAll(kind, func(e *canon.Entry) bool {
		r := byID[e.ID]
		if r == nil || r.revision != e.Revision() || slices.Equal(e.Globs, r.globs) && !r.rewrite {
			return false
		}
		if r.rewrite {
			done = append(done, fmt.Sprintf("%s %s has its scope [%s] in backticks, which formatters leave alone", kind, e.Ref(), agenttext.Globs(r.globs)))
		} else {
			done = append(done, fmt.Sprintf("%s %s had the scope [%s], and now has [%s]", kind, e.Ref(), agenttext.Globs(e.Globs), agenttext.Globs(r.globs)))
		}
		e.Globs = r.globs
		return true
	})
	if err != nil {
		return nil, err
	}
	return done, nil
}
