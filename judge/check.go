package judge

import (
	"stet/canon"
	"stet/internal/ops"
)

// patterns are what the page may set of a check. One that is left out stays as it is.
type patterns struct{ Forbid, Require *string }

func (p patterns) change() ops.CheckChange {
	return ops.CheckChange{Forbid: p.Forbid, Require: p.Require}
}

// try tests a check as it is typed: against a question's variants, or a rule's stored examples.
func (s *server) try(c *call) (any, error) {
	var in struct {
		patterns
		ID, Rule string
		Globs    []string
	}
	if err := c.read(&in); err != nil {
		return nil, err
	}
	var it *canon.Item
	var rule canon.Entry
	var err error
	project := c.project
	if in.ID != "" {
		if it, _, err = s.find(in.ID); err == nil {
			project, err = s.projectOf(it)
		}
	} else if in.Rule != "" {
		rule, err = s.store.Find(canon.Rule, in.Rule)
	}
	if err != nil {
		return nil, err
	}
	return project.Try(c.Context(), &s.files, it, in.change().Apply(rule.Check), in.Globs), nil
}
