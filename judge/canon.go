package judge

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
)

// An entry is a rule or a note, as the page gets it.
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

	Review   string `json:"review,omitempty"`   // why a note needs review: "new" or "stale"
	Client   string `json:"client,omitempty"`   // the client that wrote a note under review
	Versions int    `json:"versions,omitempty"` // how many a merge left, if more than one

	field.Set
	Broken string `json:"broken,omitempty"` // why a pattern does not work
}

func showEntry(e canon.Entry) entry {
	return entry{ID: e.ID, N: e.N, Ref: e.Ref(), Revision: e.FullRevision(), Text: e.Text, Body: e.Body, Date: e.Date,
		Globs: append([]string{}, e.Globs...), Tags: append([]string{}, e.Tags...), Origin: e.Origin, Anchor: e.Anchor, Error: e.Error, Set: e.Fields(), Broken: ops.BrokenCheck(e)}
}

// markVersions sets Versions on the entries that share an id.
func markVersions(entries []entry) []entry {
	versions := map[[2]string]int{}
	for _, e := range entries {
		versions[[2]string{e.Origin, e.ID}]++
	}
	for i, e := range entries {
		if n := versions[[2]string{e.Origin, e.ID}]; n > 1 {
			entries[i].Versions = n
		}
	}
	return entries
}

// showNotes lists notes newest first, with the stale ones last, and marks those due for review.
func showNotes(notes ops.NoteList, due []ops.ReviewNote) []entry {
	reviews := map[string]ops.ReviewNote{}
	for _, n := range due {
		reviews[n.ID] = n
	}
	fresh, stale := []entry{}, []entry{}
	for _, n := range slices.Backward(notes) {
		e := showEntry(n.Entry)
		if review, isDue := reviews[n.ID]; isDue {
			e.Review, e.Client = "stale", review.Client
			if review.New {
				e.Review = "new"
			}
		}
		if n.Place.File != "" {
			e.Place = n.Place.File + ":" + strconv.Itoa(n.Place.Line)
		}
		e.Stale = n.Place.Stale
		if e.Stale {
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
	due, err := c.project.NotesToReview(c.Context())
	warn(err)

	decided, broken, err := s.store.Items(canon.Decided)
	warn(err)
	verdicts := []*ruling{}
	for _, it := range slices.Backward(decided) {
		verdicts = append(verdicts, s.reveal(it, nil))
	}
	return map[string]any{"rules": markVersions(rules), "notes": markVersions(showNotes(notes, due)), "verdicts": verdicts, "broken": broken, "undoable": s.history.list(), "warnings": c.warnings}, nil
}

func checkKind(kind canon.Kind) error {
	if kind != canon.Rule && kind != canon.Note {
		return statusError{http.StatusBadRequest, `the kind must be "rule" or "note"`}
	}
	return nil
}

// governing says which rules and notes apply to a path, closest first.
func (*server) governing(c *call) (any, error) {
	return c.project.Governing(c.URL.Query().Get("path"))
}

// getSetup lists the clients and the files of instructions, for the welcome screen.
func (*server) getSetup(c *call) (any, error) {
	type client struct {
		ops.ClientState
		Title string `json:"title"`
	}
	var clients []client
	for _, state := range c.project.Clients(c.Context()) {
		clients = append(clients, client{state, state.Title})
	}
	return map[string]any{"clients": clients, "instructions": c.project.InstructionFiles(c.Context())}, nil
}

// getReport counts what the rules did over the last days or, with none given, over the whole log.
func (*server) getReport(c *call) (any, error) {
	days, err := strconv.ParseUint(cmp.Or(c.URL.Query().Get("days"), "0"), 10, 16)
	if err != nil {
		return nil, statusError{http.StatusBadRequest, "days must be a whole number, such as 30"}
	}
	return c.project.Report(int(days))
}
