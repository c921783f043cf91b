package judge

import (
	"net/http"
	"slices"
	"strconv"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
)

// An entry is a rule or a note.
type entry struct {
	ID       string   `json:"id"`
	N        int      `json:"n"`
	Ref      string   `json:"ref"` // its number, with the origin if that is not the project
	Revision string   `json:"revision"`
	Text     string   `json:"text"`
	Body     string   `json:"body"`
	Date     string   `json:"date"`
	Globs    []string `json:"globs"`
	Tags     []string `json:"tags"`
	Origin   string   `json:"origin,omitempty"` // of a rule

	Anchor string `json:"anchor,omitempty"`
	Error  string `json:"error,omitempty"`
	Place  string `json:"place,omitempty"` // of the anchor, as file:line
	Stale  bool   `json:"stale,omitempty"`

	field.Set
	Broken string `json:"broken,omitempty"` // why a pattern does not work
}

func showEntry(e canon.Entry) entry {
	return entry{ID: e.ID, N: e.N, Ref: e.Ref(), Revision: e.Revision(), Text: e.Text, Body: e.Body, Date: e.Date,
		Globs: append([]string{}, e.Globs...), Tags: append([]string{}, e.Tags...), Origin: e.Origin, Anchor: e.Anchor, Error: e.Error, Set: e.Fields(), Broken: ops.BrokenCheck(e)}
}

func showNotes(notes ops.NoteList) []entry {
	fresh, stale := []entry{}, []entry{}
	for _, n := range slices.Backward(notes) {
		e := showEntry(n.Entry)
		if n.Place.File != "" {
			e.Place = n.Place.File + ":" + strconv.Itoa(n.Place.Line)
		}
		if e.Stale = n.Place.Stale; e.Stale {
			stale = append(stale, e)
		} else {
			fresh = append(fresh, e)
		}
	}
	return append(fresh, stale...)
}

// getCanon lists rules, notes and verdicts, each newest first, with stale notes last.
// What cannot be read is a warning, so that the rest still shows.
func (s *server) getCanon(c *call) (any, error) {
	warn := func(err error) {
		if err != nil {
			c.warnings = append(c.warnings, err.Error())
		}
	}
	list, err := c.project.Rules("")
	warn(err)
	rules := []entry{}
	for _, e := range slices.Backward(list) {
		rules = append(rules, showEntry(e))
	}
	notes, err := c.project.Notes(c.Context(), "", "")
	warn(err)

	decided, broken, err := s.store.Items(canon.Decided)
	warn(err)
	verdicts := []*ruling{}
	for _, it := range slices.Backward(decided) {
		verdicts = append(verdicts, s.reveal(it, nil))
	}
	return map[string]any{"rules": rules, "notes": showNotes(notes), "verdicts": verdicts, "broken": broken, "warnings": c.warnings}, nil
}

func checkKind(kind canon.Kind) error {
	if kind != canon.Rule && kind != canon.Note {
		return statusError{http.StatusBadRequest, `the kind must be "rule" or "note"`}
	}
	return nil
}

// A seenEntry names an entry as the page saw it, so that a page that is out of date cannot write over someone's edit.
type seenEntry struct {
	Kind         canon.Kind
	ID, Revision string // the id of a pack's or personal rule is qualified, as its number is
}

func (s *server) revise(c *call) (any, error) {
	var in struct {
		seenEntry
		Text  *string
		Globs []string
	}
	fields, err := c.readFields(&in)
	if err != nil {
		return nil, err
	}
	if err := checkKind(in.Kind); err != nil {
		return nil, err
	}
	owner, ids, err := c.project.OwnerOf([]string{in.ID}, false)
	if err != nil {
		return nil, err
	}
	_, err = owner.Edit(c.Context(), in.Kind, ids[0], ops.Change{Text: in.Text, Globs: in.Globs, Fields: fields, Revision: &in.Revision})
	return map[string]any{"warnings": c.warnings}, err
}

func (s *server) remove(c *call) (any, error) {
	var in seenEntry
	if err := c.read(&in); err != nil {
		return nil, err
	}
	if err := checkKind(in.Kind); err != nil {
		return nil, err
	}
	owner, ids, err := c.project.OwnerOf([]string{in.ID}, false)
	if err != nil {
		return nil, err
	}
	_, err = owner.RemoveAsSeen(c.Context(), in.Kind, ids[0], &in.Revision)
	return map[string]any{"warnings": c.warnings}, err
}
