package judge

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
	"stet/internal/plain"
)

// add makes a rule or a note. If a rule is made from a note, the note is removed.
func (s *server) add(c *call) (any, error) {
	var in struct {
		Kind        canon.Kind
		Text, Body  string
		Globs, Tags []string
		User        bool
		Note        *ops.Seen
	}
	fields, err := c.readFields(&in)
	if err = errors.Join(err, checkKind(in.Kind)); err != nil {
		return nil, err
	}
	owner, _, err := c.project.OwnerOf(nil, in.User && in.Kind == canon.Rule)
	if err != nil {
		return nil, err
	}
	c.project.KeepUndo()
	var added canon.Entry
	var existed bool
	text := in.Text + "\n" + in.Body
	if in.Kind == canon.Rule {
		added, existed, err = owner.AddChecked(c.Context(), text, in.Globs, in.Tags, fields.Apply(field.Set{}))
	} else {
		added, existed, err = owner.AddNote(c.Context(), text, in.Globs)
	}
	if err != nil {
		return nil, err
	}
	if existed && !strings.Contains(plain.Line(added.Text+" "+added.Body), plain.Line(in.Body)) {
		return nil, statusError{http.StatusConflict, fmt.Sprintf("%s %s already says this, without your explanation; add that there, or reword this one", in.Kind, added.Ref())}
	}
	var replaced []canon.Entry
	if in.Note != nil {
		if replaced, err = c.project.RemoveSeen(c.Context(), canon.Note, *in.Note); err != nil {
			c.warnings = append(c.warnings, "the note was not removed: "+err.Error())
		}
	}
	reply := map[string]any{"warnings": c.warnings}
	if in.Kind == canon.Rule && !existed {
		reply = s.recordChange(c, "Added", canon.Rule, added) // its Undo also brings back the note
	} else if len(replaced) > 0 {
		reply = s.recordChange(c, "Removed", canon.Note, replaced...)
	}
	reply["kind"], reply["entry"], reply["existed"] = in.Kind, showEntry(added), existed
	return reply, nil
}

// revise edits one entry, and moves a rule between the project and the person if asked.
func (s *server) revise(c *call) (any, error) {
	var in struct {
		ops.Seen
		Kind        canon.Kind
		Text, Body  *string
		Globs, Tags []string
		User        *bool
	}
	fields, err := c.readFields(&in)
	if err = errors.Join(err, checkKind(in.Kind)); err != nil {
		return nil, err
	}
	owner, ids, err := c.project.OwnerOf([]string{in.ID}, false)
	if err != nil {
		return nil, err
	}
	c.project.KeepUndo()
	change := ops.Change{Text: in.Text, Body: in.Body, Globs: in.Globs, Tags: in.Tags, Fields: fields, Revision: &in.Revision}
	edited, err := owner.Edit(c.Context(), in.Kind, ids[0], change)
	if err != nil {
		return nil, err
	}
	personal := edited.Origin == canon.FromUser
	if in.Kind == canon.Rule && in.User != nil && *in.User != personal {
		edited, err = c.project.MoveRule(c.Context(), edited)
		if err != nil { // so the edit is taken back too
			return nil, errors.Join(err, c.project.TakeBack(c.Context(), c.project.KeepUndo()))
		}
	}
	return s.recordChange(c, "Saved", in.Kind, edited), nil
}

// reviseAll makes one change to several entries.
func (s *server) reviseAll(c *call) (any, error) {
	var in struct {
		ops.BulkChange
		Kind    canon.Kind
		Entries []ops.Seen
	}
	if err := errors.Join(c.read(&in), checkKind(in.Kind)); err != nil {
		return nil, err
	}
	edited, err := c.project.EditSeen(c.Context(), in.Kind, in.Entries, in.BulkChange)
	if err != nil {
		return nil, err
	}
	return s.recordChange(c, "Changed", in.Kind, edited...), nil
}

// remove removes one entry, or a list of them.
func (s *server) remove(c *call) (any, error) {
	var in struct {
		ops.Seen
		Kind    canon.Kind
		Entries []ops.Seen
	}
	if err := errors.Join(c.read(&in), checkKind(in.Kind)); err != nil {
		return nil, err
	}
	if in.ID != "" {
		in.Entries = append(in.Entries, in.Seen)
	}
	removed, err := c.project.RemoveSeen(c.Context(), in.Kind, in.Entries...)
	if err != nil {
		return nil, err
	}
	return s.recordChange(c, "Removed", in.Kind, removed...), nil
}

// keep takes notes out of the review.
func (*server) keep(c *call) (any, error) {
	var in struct{ Entries []ops.Seen }
	if err := c.read(&in); err != nil {
		return nil, err
	}
	err := c.project.KeepSeen(c.Context(), in.Entries)
	return map[string]any{"kept": len(in.Entries), "warnings": c.warnings}, err
}
