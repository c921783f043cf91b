package judge

import (
	"context"
	"errors"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
	"stet/internal/plain"
)

// A shownProposal is what the page learns of a suggested rule, besides its words.
type shownProposal struct {
	Globs    []string         `json:"globs"`
	Evidence []canon.Evidence `json:"evidence"`
	field.Set
	For  string `json:"for,omitempty"`
	User bool   `json:"user,omitempty"`

	Rule     *entry `json:"rule,omitempty"` // the existing rule that it adds to
	Revision string `json:"revision"`       // of that rule, for accept
}

func (s *server) showProposal(it *canon.Item) *shownProposal {
	p := it.Proposal
	shown := &shownProposal{Globs: append([]string{}, p.Globs...), Evidence: []canon.Evidence{}, Set: p.Fields(), For: p.For, User: p.User}
	// If the rule cannot be read, accepting will say so. The proposal can still be shown and rejected.
	if rule, _ := s.store.ProposedFor(it); rule != nil {
		shown.Rule = new(showEntry(*rule))
		shown.For = rule.Ref()
		shown.Revision = rule.FullRevision()
	}
	for _, e := range p.Evidence {
		shown.Evidence = append(shown.Evidence, canon.Evidence{Quote: plain.Text(e.Quote), Source: plain.Line(e.Source)})
	}
	return shown
}

// accept makes a proposal a rule. What is left out stays as proposed.
func (s *server) accept(c *call) (any, error) {
	var in struct {
		ID    string
		Text  *string
		Globs []string
		User  *bool // left out, it is as proposed

		Revision *string // of the rule that it adds to
	}
	fields, err := c.readFields(&in)
	if err != nil {
		return nil, err
	}
	d := ops.Decision{Rule: in.Text, Globs: in.Globs, Fields: fields, Revision: in.Revision}
	if in.User != nil {
		d.Personal = *in.User
	} else if it, _, err := s.find(in.ID); err == nil && it.Proposal != nil { // answer reports a missing one
		d.Personal = it.Proposal.User
	}
	return s.answer(c, in.ID, c.project.Accept, d)
}

func (s *server) reject(c *call) (any, error) {
	var in struct{ ID, Because string }
	if err := c.read(&in); err != nil {
		return nil, err
	}
	return s.answer(c, in.ID, c.project.Reject, ops.Decision{Because: in.Because})
}

// answer accepts or rejects a proposal, by calling settle.
func (s *server) answer(c *call, handle string, settle func(context.Context, string, ops.Decision) (ops.Ruling, error), d ops.Decision) (any, error) {
	it, _, err := s.find(handle)
	if err != nil {
		return nil, err
	}
	d.Created = it.Created
	done, err := settle(context.WithoutCancel(c.Context()), it.ID, d)
	if errors.Is(err, canon.ErrWrongStatus) && !errors.Is(err, ops.ErrRuleChanged) {
		return nil, errDecidedElsewhere
	} else if err != nil {
		return nil, err
	}
	return map[string]any{"ruling": s.reveal(done.Item, done.Rule), "warnings": c.warnings}, nil
}
