package ops

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"stet/canon"
)

// An ImportRequest holds the state of a review outside this process, as in a browser. A plan can be made again from it.
type ImportRequest struct {
	Root    string                `json:"root,omitempty"` // if set, no other checkout will do
	Named   []string              `json:"named,omitempty"`
	Move    bool                  `json:"move,omitempty"`
	All     bool                  `json:"all,omitempty"`
	Choices map[string]UnitChoice `json:"choices,omitempty"` // by [ReviewedUnit.Key]
}

// A UnitChoice is what a person changed of a unit's default. What is nil stays.
type UnitChoice struct {
	Take  *bool    `json:"take,omitempty"`
	Globs []string `json:"globs,omitzero"`
	On    []string `json:"on,omitzero"`
}

// An ImportReview is a fresh plan with a request's choices made.
type ImportReview struct {
	Plan  *ImportPlan
	Units []ReviewedUnit
	// Lost has the keys of the choices whose unit has changed or gone.
	Lost []string
}

// A ReviewedUnit is a unit with what the review made of it.
type ReviewedUnit struct {
	*ImportUnit
	// Key names the unit by its file and its words, so it survives a change elsewhere and never passes to another unit.
	Key string
	// LeftBecause is the reason that its default leaves it, or "" if that takes it.
	LeftBecause string
	// Refusal says why the scope that was chosen is not used.
	Refusal string
}

// ReviewImport plans an import and makes the choices. It writes nothing.
func (p *Project) ReviewImport(ctx context.Context, req ImportRequest) (*ImportReview, error) {
	if req.Root != "" && req.Root != p.Root() {
		return nil, refusef("this judge serves %s, and the review is of %s; go on in a terminal there, with: stet import", p.Root(), req.Root)
	}
	plan, err := p.PlanImport(ctx, ImportOptions{Named: req.Named, Move: req.Move, All: req.All})
	if err != nil {
		return nil, err
	}
	review := &ImportReview{Plan: plan}
	unused := maps.Clone(req.Choices)
	for i, key := range plan.keys() {
		u := ReviewedUnit{ImportUnit: plan.Units[i], Key: key}
		if !u.Take {
			u.LeftBecause = u.Why.Text
		}
		if choice, chosen := req.Choices[key]; chosen && plan.HasChoice(u.ImportUnit) {
			if err := u.choose(ctx, plan, choice); err != nil {
				return nil, err
			}
		}
		delete(unused, key)
		review.Units = append(review.Units, u)
	}
	review.Lost = orEmpty(slices.Sorted(maps.Keys(unused)))
	return review, nil
}

// choose makes a choice. If its scope is refused, the unit is still kept or left as it says.
func (u *ReviewedUnit) choose(ctx context.Context, plan *ImportPlan, c UnitChoice) error {
	take := u.Take
	if c.Take != nil {
		take = *c.Take
	}
	err := plan.Choose(ctx, u.ImportUnit, ImportChoice{Take: take, Globs: c.Globs, On: c.On})
	if !errors.Is(err, canon.ErrInvalid) {
		return err
	}
	u.Refusal = err.Error()
	return plan.Choose(ctx, u.ImportUnit, ImportChoice{Take: take})
}

// keys returns each unit's [ReviewedUnit.Key]. Units that read the same are
// told apart by their order, which holds only while their file is unchanged.
func (plan *ImportPlan) keys() []string {
	keys, alike := make([]string, len(plan.Units)), map[string]int{}
	for i, u := range plan.Units {
		keys[i] = fingerprint(u.Source, u.id, u.Above, u.Text)
		alike[keys[i]]++
	}
	for i, u := range plan.Units {
		if alike[keys[i]] > 1 {
			keys[i] = fingerprint(keys[i], fmt.Sprint(u.Line), string(u.file.Data))
		}
	}
	return keys
}

func fingerprint(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:10])
}

// Revision changes when carrying out the review would make other rules, or cut other text.
func (r *ImportReview) Revision() string {
	var parts []string
	for _, u := range r.Units {
		if u.Take {
			parts = append(parts, u.Key, r.Plan.Describe(u.ImportUnit), r.Plan.Becomes(u.ImportUnit).Revision())
		}
	}
	for _, edit := range r.Plan.edits() {
		parts = append(parts, edit.Name, string(edit.Before), string(edit.After))
	}
	return fingerprint(parts...)
}

// ImportAsSeen carries out a review, unless it no longer does what the person saw under that revision.
// If they are out of date, the error is a [canon.ErrWrongStatus].
func (p *Project) ImportAsSeen(ctx context.Context, r *ImportReview, revision string) (*Imported, error) {
	if len(r.Lost) > 0 || r.Revision() != revision {
		return nil, outOfDate("the files or the rules changed during the review, so nothing was imported; look again, then import")
	}
	for _, u := range r.Units {
		if u.Take && u.Refusal != "" {
			return nil, refusef("%s:%d: %s; give it another scope, or leave it", u.Source, u.Line, u.Refusal)
		}
	}
	if !slices.ContainsFunc(r.Units, func(u ReviewedUnit) bool { return u.Take }) {
		return nil, refusef("no unit is kept, so there is nothing to import")
	}
	return p.Import(ctx, r.Plan, false)
}

type outOfDate string

func (e outOfDate) Error() string { return string(e) }
func (e outOfDate) Unwrap() error { return canon.ErrWrongStatus }

// LatestImport names the import that an undo would take back, or returns "".
func (p *Project) LatestImport() string {
	if p.store == nil {
		return ""
	}
	all := readImportRecords(p.store)
	if len(all) == 0 {
		return ""
	}
	rules := all[len(all)-1].Rules
	return fingerprint(string(rules.Before), string(rules.After))
}

// UndoImportAsSeen is [Project.UndoImport], if the latest import is still the one named.
func (p *Project) UndoImportAsSeen(ctx context.Context, latest string) (UndoneImport, error) {
	if latest == "" || latest != p.LatestImport() {
		return UndoneImport{}, outOfDate("that import has been undone, or another has followed it, so nothing was undone; take back the latest with: stet import --undo")
	}
	return p.UndoImport(ctx)
}

// AsRequest returns a plan's departures from the defaults, so that its review can go on elsewhere.
// A request has no place for a check that a model suggested; dropped counts those.
func (plan *ImportPlan) AsRequest(ctx context.Context) (req ImportRequest, dropped int, err error) {
	req = ImportRequest{Root: plan.project.Root(), Move: plan.Move, All: plan.All, Choices: map[string]UnitChoice{}}
	if len(plan.Named) > 0 {
		for _, f := range plan.sources {
			req.Named = append(req.Named, filepath.Join(req.Root, f.Name))
		}
	}
	fresh, err := plan.project.ReviewImport(ctx, req)
	if err != nil {
		return req, 0, err
	}
	defaults := map[string]ImportUnit{}
	for _, u := range fresh.Units {
		defaults[u.Key] = *u.ImportUnit
	}
	for i, key := range plan.keys() {
		u, byDefault := plan.Units[i], defaults[key]
		choice := UnitChoice{Take: new(u.Take)}
		if !slices.Equal(u.Globs, byDefault.Globs) {
			choice.Globs = orEmpty(u.Globs)
		}
		if !slices.Equal(u.On, byDefault.On) {
			choice.On = orEmpty(u.On)
		}
		if u.Take != byDefault.Take || choice.Globs != nil || choice.On != nil {
			req.Choices[key] = choice
		}
		if u.Flags != "" && u.Terms() != byDefault.Terms() && !u.file.Rules && u.Rule == nil {
			dropped++
		}
	}
	return req, dropped, nil
}
