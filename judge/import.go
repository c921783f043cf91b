package judge

import (
	"context"
	"fmt"
	"slices"

	"stet/internal/ops"
)

// An importUnit is a piece of a file of instructions, with the rule that it would become.
type importUnit struct {
	Key    string `json:"key"`
	Source string `json:"source"`
	Line   int    `json:"line"`
	Last   int    `json:"last"`
	Text   string `json:"text"`
	// Group is "offered", "unscoped" or, if there is nothing to choose, "settled". No choice changes it.
	Group string `json:"group"`
	Why   string `json:"why"` // why it is left by default, if it is

	Take    bool     `json:"take"`
	Globs   []string `json:"globs"`
	On      []string `json:"on"`
	Becomes string   `json:"becomes,omitempty"`
	Rule    string   `json:"rule,omitempty"` // as an agent would read it
	Flags   string   `json:"flags,omitempty"`
	Refusal string   `json:"refusal,omitempty"`
}

func showUnit(plan *ops.ImportPlan, u ops.ReviewedUnit) importUnit {
	shown := importUnit{Key: u.Key, Source: u.Source, Line: u.Line, Last: u.Last, Group: "offered", Why: u.LeftBecause,
		Take: u.Take, Globs: append([]string{}, u.Globs...), On: append([]string{}, u.On...)}
	if !plan.HasChoice(u.ImportUnit) {
		shown.Group, shown.Text = "settled", u.Skipped(u.Why.Text).Text // Skipped hides any credential in the text
		return shown
	}
	if u.LeftBecause != "" && u.Why.Kind == ops.LeftNoScope {
		shown.Group = "unscoped"
	}
	shown.Text, shown.Flags, shown.Refusal = u.Text, u.Flags, u.Refusal
	shown.Becomes, shown.Rule = plan.Describe(u.ImportUnit), plan.AsSent(u.ImportUnit)
	return shown
}

// planImport keeps nothing between calls: the page holds the choices, and the files are read afresh.
func (s *server) planImport(c *call) (any, error) {
	var in ops.ImportRequest
	if err := c.read(&in); err != nil {
		return nil, err
	}
	review, err := c.project.ReviewImport(c.Context(), in)
	if err != nil {
		return nil, err
	}
	result, err := c.project.Import(c.Context(), review.Plan, true)
	if err != nil {
		return nil, err
	}
	units := []importUnit{}
	for _, u := range review.Units {
		units = append(units, showUnit(review.Plan, u))
	}
	notes := []string{}
	for _, skip := range review.Plan.Skipped {
		notes = append(notes, fmt.Sprintf("%s is passed over: %s", skip.Source, skip.Why))
	}
	for _, e := range review.Plan.Orphans {
		notes = append(notes, fmt.Sprintf("%s no longer has rule %s; remove it in the canon, or keep it with: stet rule edit %[2]s --untie", e.Source, e.Ref()))
	}
	return map[string]any{"units": units, "result": result, "lost": review.Lost, "revision": review.Revision(),
		"warnings": slices.Compact(append(notes, c.warnings...))}, nil
}

// applyImport imports, unless the plan is no longer the one that the page showed.
func (s *server) applyImport(c *call) (any, error) {
	var in struct {
		ops.ImportRequest
		Revision string
	}
	if err := c.read(&in); err != nil {
		return nil, err
	}
	s.imports.Lock()
	defer s.imports.Unlock()
	ctx := context.WithoutCancel(c.Context()) // a reload must not stop it halfway
	review, err := c.project.ReviewImport(ctx, in.ImportRequest)
	if err != nil {
		return nil, err
	}
	result, err := c.project.ImportAsSeen(ctx, review, in.Revision)
	if err != nil {
		return nil, err
	}
	return map[string]any{"result": result, "import": c.project.LatestImport(), "warnings": c.warnings}, nil
}

func (s *server) undoImport(c *call) (any, error) {
	var in struct{ Import string }
	if err := c.read(&in); err != nil {
		return nil, err
	}
	s.imports.Lock()
	defer s.imports.Unlock()
	undone, err := c.project.UndoImportAsSeen(context.WithoutCancel(c.Context()), in.Import)
	return map[string]any{"undone": undone, "warnings": c.warnings}, err
}
