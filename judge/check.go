package judge

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
)

// readFields is like read, and also returns the rule's fields that the request sets.
func (c *call) readFields(into any) (field.Change, error) {
	var object map[string]json.RawMessage
	if err := c.read(&object); err != nil {
		return nil, err
	}
	change, err := field.Cut(object)
	if err != nil {
		return nil, statusError{http.StatusBadRequest, "cannot read the request: " + err.Error()}
	}
	rest, _ := json.Marshal(object) // JSON that was just decoded cannot fail to encode
	c.Body = io.NopCloser(bytes.NewReader(rest))
	return change, c.read(into)
}

// getFields gives the page the table from which it builds a rule's form.
func (*server) getFields(*call) (any, error) {
	var rows []map[string]any
	for _, f := range field.All {
		rows = append(rows, map[string]any{"name": f.Name, "key": f.Key, "kind": f.Kind(), "role": f.Role, "help": f.Help, "choices": f.Choices, "provable": f.Provable()})
	}
	return map[string]any{"fields": rows}, nil
}

// try tests a check as it is typed: against a question's variants, or a rule's stored examples.
func (s *server) try(c *call) (any, error) {
	var in struct {
		ID, Rule string
		Globs    []string
	}
	fields, err := c.readFields(&in)
	if err != nil {
		return nil, err
	}
	var it *canon.Item
	var rule canon.Entry
	project := c.project
	switch {
	case in.ID != "":
		if it, _, err = s.find(in.ID); err != nil {
			return nil, err
		}
		if project, err = s.projectOf(it); err != nil {
			return nil, err
		}
	case in.Rule != "":
		if rule, err = findRule(c.project, in.Rule); err != nil {
			return nil, err
		}
	}
	return project.PreviewCheck(c.Context(), it, &rule, fields.Apply(rule.Fields()), in.Globs), nil
}

// findRule finds a rule that can be edited: the project's, or a personal one.
func findRule(p *ops.Project, ref string) (canon.Entry, error) {
	owner, refs, err := p.OwnerOf([]string{ref}, false)
	if err != nil {
		return canon.Entry{}, err
	}
	store, err := owner.Store()
	if err != nil {
		return canon.Entry{}, err
	}
	return store.Find(canon.Rule, refs[0])
}
