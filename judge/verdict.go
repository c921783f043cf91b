package judge

import (
	"context"
	"errors"
	"net/http"

	"stet/canon"
	"stet/internal/english"
	"stet/internal/field"
	"stet/internal/ops"
	"stet/internal/plain"
)

// A ruling is a decided question as the page gets it, with its variants revealed.
type ruling struct {
	ID        string     `json:"id"` // a handle
	Question  string     `json:"question"`
	Verdict   string     `json:"verdict"`
	Because   string     `json:"because"`
	DecidedAt string     `json:"decidedAt"`
	Revealed  []identity `json:"revealed"`
	Rule      *entry     `json:"rule"`
	Weak      string     `json:"weak"`  // why the reason would make a poor rule
	Globs     []string   `json:"globs"` // of the question
	Proposal  bool       `json:"proposal,omitempty"`

	Revision string `json:"revision"`         // of the rule, for settle and undo
	Detail   string `json:"detail,omitempty"` // what the rule says below its first line
	Edited   bool   `json:"edited,omitempty"` // an undo would remove a rule that was edited since
}

// An identity says what the variant with a label was.
type identity struct {
	Label string `json:"label"`
	Is    string `json:"is"`
}

// reveal makes the ruling for a decided item and its rule, which may be nil.
func (s *server) reveal(it *canon.Item, rule *canon.Entry) *ruling {
	r := &ruling{
		ID: s.handle(it), Question: plain.Line(it.Question), Verdict: it.Verdict, Because: it.Because,
		DecidedAt: it.DecidedAt, Globs: append([]string{}, it.Scope()...), Proposal: it.Proposal != nil,
	}
	for _, label := range it.Labels() {
		r.Revealed = append(r.Revealed, identity{label, plain.Line(it.Map[label])})
	}
	if rule != nil {
		r.Rule = new(showEntry(*rule))
		r.Revision = rule.FullRevision()
		r.Detail = rule.Detail()
	}
	return r
}

// ruling is like reveal, but reads the item's rule as it now stands.
func (s *server) ruling(it *canon.Item) (*ruling, error) {
	rule, err := s.store.RuleOf(it)
	if err != nil {
		return nil, err
	}
	edited, err := s.store.EditedRule(it)
	r := s.reveal(it, rule)
	r.Weak = english.WeakRule(it.Because)
	r.Edited = edited != nil
	return r, err
}

var errDecidedElsewhere = statusError{http.StatusConflict, "that question was decided somewhere else, so this verdict was not used"}

// decide records a verdict. One from a tab is a draft until that tab settles it or closes.
func (s *server) decide(c *call) (any, error) {
	var in struct{ ID, Label, Verdict, Because, Tab string }
	if err := c.read(&in); err != nil {
		return nil, err
	}
	it, _, err := s.find(in.ID)
	if err != nil {
		// A script has no handle, only the id that ask or status printed.
		it, _, _ = c.project.Item(in.ID)
		if it == nil {
			return nil, err
		}
	}
	d := ops.Decision{Label: in.Label, Verdict: in.Verdict, Because: in.Because, Created: it.Created, Draft: in.Tab != ""}
	done, err := c.project.Decide(context.WithoutCancel(c.Context()), it.ID, d)
	if errors.Is(err, canon.ErrWrongStatus) {
		return nil, errDecidedElsewhere
	} else if err != nil {
		return nil, err
	}
	if d.Draft {
		s.tabs.hold(in.Tab, it.ID, c.project.HoldDraft(it.ID))
	}
	r := s.reveal(done.Item, done.Rule)
	r.Weak = done.Weak
	return map[string]any{"ruling": r, "warnings": c.warnings}, nil
}

// A seenVerdict identifies the verdict that the page saw. Its time tells it from one given after an undo.
type seenVerdict struct{ ID, DecidedAt string }

func (v seenVerdict) is(it *canon.Item) bool {
	return it != nil && it.Verdict != "" && it.DecidedAt == v.DecidedAt
}

func (s *server) findVerdict(v seenVerdict) (*canon.Item, error) {
	it, _, err := s.find(v.ID)
	if err == nil && !v.is(it) {
		err = statusError{http.StatusConflict, "that verdict was undone somewhere else"}
	}
	return it, err
}

// settle gives a verdict's rule its final wording. Empty text is no rule.
func (s *server) settle(c *call) (any, error) {
	var in struct {
		seenVerdict
		Text  string
		Globs []string
		User  bool

		Revision *string // the revision of the rule that the wording started from
		Keep     bool    // the rule stays as it is
	}
	fields, err := c.readFields(&in)
	if err != nil {
		return nil, err
	}
	it, err := s.findVerdict(in.seenVerdict)
	if err != nil {
		return nil, err
	}
	wording := &canon.Wording{Text: in.Text, Globs: in.Globs, Personal: in.User}
	if len(fields) > 0 {
		set := fields.Apply(field.Set{})
		wording.Check = new(canon.Check(set.Check))
		wording.Options = &set.Options
	}
	if in.Keep {
		wording = nil
	}
	rule, err := c.project.SettleAsSeen(context.WithoutCancel(c.Context()), it.ID, wording, in.Revision)
	if err != nil {
		return nil, err
	}
	s.tabs.drop(it.ID)
	return map[string]any{"ruling": s.reveal(it, rule), "warnings": c.warnings}, nil
}

// undo reopens a question. A rule that was edited since goes with it only if the request has its revision.
func (s *server) undo(c *call) (any, error) {
	var in struct {
		seenVerdict
		Revision string
	}
	if err := c.read(&in); err != nil {
		return nil, err
	}
	it, err := s.findVerdict(in.seenVerdict)
	if err != nil {
		return nil, err
	}
	undone, err := c.project.UndoAs(c.Context(), it.ID, ops.UndoOptions{Unchanged: in.is, Remove: in.Revision})
	if err != nil {
		return nil, err
	}
	if undone.Kept != nil {
		c.warnings = append(c.warnings, "Rule "+undone.Kept.Ref()+" stays, since it was edited after the verdict.")
	}
	s.tabs.drop(it.ID)
	return map[string]any{"ruling": s.reveal(it, undone.Rule), "warnings": c.warnings}, nil
}

// discard removes a damaged item from the queue. It has no handle, so the request gives its id.
func (s *server) discard(c *call) (any, error) {
	var in struct{ ID string }
	if err := c.read(&in); err != nil {
		return nil, err
	}
	_, err := c.project.UndoIf(c.Context(), in.ID, func(it *canon.Item) bool { return it == nil })
	return map[string]any{"warnings": c.warnings}, err
}

// preview checks a wording as it is typed. Given a question, it looks at the
// files of the checkout that asked, and keeps the draft from expiring.
func (s *server) preview(c *call) (any, error) {
	var in struct {
		ID, Text string
		Kind     canon.Kind
		Globs    []string
	}
	if err := errors.Join(c.read(&in), checkKind(in.Kind)); err != nil {
		return nil, err
	}
	project := c.project
	if in.ID != "" {
		it, _, err := s.find(in.ID)
		if err != nil {
			return nil, err
		}
		s.tabs.touch(it.ID)
		if project, err = s.projectOf(it); err != nil {
			return nil, err
		}
	}
	return project.Preview(c.Context(), &s.files, in.Kind, in.Text, in.Globs)
}
