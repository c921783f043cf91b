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
	For string `json:"for,omitempty"`
}

func showProposal(p *canon.Proposal) *shownProposal {
	shown := &shownProposal{append([]string{}, p.Globs...), []canon.Evidence{}, p.Fields(), p.For}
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
		User  bool
	}
	fields, err := c.readFields(&in)
	if err != nil {
		return nil, err
	}
	return s.answer(c, in.ID, c.project.Accept, ops.Decision{Rule: in.Text, Globs: in.Globs, Fields: fields, Personal: in.User})
}

func (s *server) reject(c *call) (any, error) {
	var in struct{ ID, Because string }
	if err := c.read(&in); err != nil {
		return nil, err
	}
	return s.answer(c, in.ID, c.project.Reject, ops.Decision{Because: in.Because})
}

func (s *server) answer(c *call, handle string, settle func(context.Context, string, ops.Decision) (ops.Ruling, error), d ops.Decision) (any, error) {
	it, _, err := s.find(handle)
	if err != nil {
		return nil, err
	}
	d.Created = it.Created
	done, err := settle(context.WithoutCancel(c.Context()), it.ID, d)
	if errors.Is(err, canon.ErrWrongStatus) {
		return nil, errDecidedElsewhere
	} else if err != nil {
		return nil, err
	}
	return map[string]any{"ruling": s.reveal(done.Item, done.Rule), "warnings": c.warnings}, nil
}
