package canon

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"stet/internal/plain"
	"stet/internal/safefile"
)

// A Verdict is a person's answer to a question.
type Verdict struct {
	Choice  string // a label, or the person's own words
	Because string
	Wording Wording

	// Draft says that the person is about to reword the rule. The verdict
	// stands at once, but [Store.Outcome] withholds it until [Tx.Settle], or
	// until nobody has called [Store.KeepDraft] for [DraftLease].
	Draft bool
}

// A Wording is the rule that a verdict leaves behind.
type Wording struct {
	Text  string   // empty for no rule
	Globs []string // nil for the question's own; empty for every file
	Check *Check   // nil keeps the one that the rule has
}

// DraftLease is how long a draft outlives the process that was wording it.
const DraftLease = 6 * time.Second

// An Outcome is what an agent that waits for a question is told.
type Outcome struct {
	ID       string `json:"id"`
	Status   Status `json:"status"`
	Verdict  string `json:"verdict"`
	Because  string `json:"because"`
	Rule     string `json:"rule"`
	Revealed string `json:"revealed"`

	Proposal bool   `json:"-"`
	Scope    string `json:"-"` // the globs of a proposal's rule, as a list

	// DraftUntil is set while a verdict is withheld as a draft: ask again then.
	DraftUntil time.Time `json:"-"`
}

// Decide records a verdict on an open question and lifts its claim. It returns
// the decided item and its rule, if the verdict leaves one.
func (tx *Tx) Decide(id string, v Verdict) (*Item, *Entry, error) {
	it, err := tx.item(id, Pending)
	if err != nil {
		return nil, nil, err
	}
	it.Verdict, it.Because = plain.Line(v.Choice), strings.TrimSpace(plain.Text(v.Because))
	switch {
	case it.Verdict == "" || it.Because == "" && len(it.Variants) > 1:
		return nil, nil, errorf(ErrInvalid, "a verdict needs a choice and a reason")
	case utf8.RuneCountInString(it.Verdict) > maxTextChars || utf8.RuneCountInString(it.Because) > maxBodyChars/2:
		return nil, nil, errorf(ErrInvalid, "a verdict may have 1,000 characters and its reason 5,000")
	}
	var parts []string
	for _, label := range it.Labels() {
		parts = append(parts, label+" = "+it.Map[label])
	}
	if it.DecidedAt = timestamp(); it.Proposal == nil { // a proposal was never blind
		it.Revealed = strings.Join(parts, ", ")
	}

	if err := tx.begin(id); err != nil {
		return nil, nil, err
	}
	defer tx.finish(id)
	tx.s.sweepDrafts()
	rule, err := tx.word(it, Pending, v.Wording)
	if err != nil {
		return nil, nil, err
	}
	if _ = os.Remove(tx.s.draftFile(id)); v.Draft {
		if err := os.WriteFile(tx.s.draftFile(id), nil, 0o666); err != nil {
			return nil, nil, err
		}
	}
	return it, rule, tx.conclude(id, Pending, Decided)
}

// Settle gives a decided question its final wording, and ends its draft. With
// a nil wording the rule stays as it is. It returns the rule, if there is one.
func (tx *Tx) Settle(id string, w *Wording) (*Entry, error) {
	it, err := tx.item(id, Decided)
	if err != nil {
		return nil, err
	}
	var rule *Entry
	if w != nil {
		rule, err = tx.word(it, Decided, *w)
	} else {
		rule, err = tx.s.RuleOf(it)
	}
	if err == nil {
		_ = os.Remove(tx.s.draftFile(id))
	}
	return rule, err
}

const (
	askedPrefix   = "Asked: "
	becausePrefix = "Because: "
)

// history tells a later reader where a rule came from.
func history(it *Item, rule string) string {
	reason := ""
	if because := plain.Line(it.Because); because != "" && because != plain.Line(rule) {
		reason = "\n" + becausePrefix + because
	}
	if it.Proposal != nil { // its first wording and its evidence are not for committing
		return strings.TrimSpace(reason)
	}
	name := func(label string) string {
		return plain.Line(label) + " (" + plain.Clip(plain.Line(it.Map[label]), 80) + ")"
	}
	text := askedPrefix + `"` + plain.Clip(plain.Line(it.Question), 300) + `" — `
	if labels := it.Labels(); !slices.Contains(labels, it.Verdict) {
		text += "verdict: " + strings.TrimSuffix(it.Verdict, ".")
	} else {
		text += "chose " + name(it.Verdict)
		joint := " over "
		for _, label := range labels {
			if label != it.Verdict {
				text, joint = text+joint+name(label), ", "
			}
		}
	}
	return text + "." + reason
}

// Detail returns the body on one line, without the record of the question
// that a rule came from. It is what an agent is told besides the text.
func (e Entry) Detail() string {
	lines := slices.DeleteFunc(strings.Split(e.Body, "\n"), func(line string) bool {
		return e.From != "" && e.From != correction && (strings.HasPrefix(line, askedPrefix) || strings.HasPrefix(line, becausePrefix))
	})
	return plain.Line(strings.Join(lines, " "))
}

// CheckoutOf returns the store that holds an item's rule: that of the checkout
// that asked or, if that is gone, the main one.
func (s *Store) CheckoutOf(it *Item) *Store {
	for _, root := range []string{it.Checkout, filepath.Dir(s.state)} {
		if root == s.root {
			return s
		}
		if other, err := Open(root); root != "" && err == nil && other.state == s.state {
			return other
		}
	}
	return s
}

// RuleOf returns the rule that a decided item left, as it now reads, or nil.
func (s *Store) RuleOf(it *Item) (*Entry, error) {
	rule, _, err := s.ruleOf(it)
	return rule, err
}

// ruleOf also reports whether the rule is only absent, as on another branch, and not removed.
func (s *Store) ruleOf(it *Item) (rule *Entry, absent bool, err error) {
	if it.RuleID == "" && it.Rule == "" {
		return nil, false, nil
	}
	d, _, err := s.CheckoutOf(it).load(Rule)
	if err != nil {
		return nil, true, err
	}
	for _, g := range slices.Backward(d.groups) {
		// The original tool's items do not name their rule; the rule names the item.
		if len(g.versions) > 0 && (g.id == it.RuleID || it.RuleID == "" && g.versions[0].From == it.ID) {
			return &g.versions[0], false, nil
		} else if g.id == it.RuleID {
			return nil, false, nil
		}
	}
	return nil, it.RuleID != "", nil
}

// Reopen takes a verdict back: the question is open again, and its rule, which
// Reopen returns, is removed unless it stands without this verdict.
func (tx *Tx) Reopen(id string) (*Entry, error) {
	it, err := tx.item(id, Decided)
	if err != nil {
		return nil, err
	}
	if err := tx.nameRule(it); err != nil {
		return nil, err
	}
	if err := tx.begin(id); err != nil {
		return nil, err
	}
	defer tx.finish(id)
	if err := tx.conclude(id, Decided, Pending); err != nil {
		return nil, err
	}
	rule, err := tx.dropRule(it, Pending)
	if err != nil { // the rule stays, so its verdict does
		return nil, errors.Join(err, tx.s.move(tx.s.ItemDir(Pending, id), Decided, id))
	}
	_ = tx.s.forgetVerdict(it) // the verdict in an open item is never read
	return rule, nil
}

// nameRule gives a decided item of the original tool's the id of its rule,
// which could not otherwise be found once the item is open.
func (tx *Tx) nameRule(it *Item) error {
	rule, err := tx.s.RuleOf(it)
	if rule == nil || it.RuleID != "" {
		return err
	}
	it.RuleID = rule.ID
	return writeItem(tx.s.ItemDir(Decided, it.ID), it)
}

func (tx *Tx) item(id string, want Status) (*Item, error) {
	if err := tx.s.expect(id, want); err != nil {
		return nil, err
	}
	it, _, err := tx.s.Item(id)
	return it, err
}

func (s *Store) draftFile(id string) string { return s.markFile(Decided, id) }

// KeepDraft renews the lease of a draft verdict. It fails if there is no draft.
func (s *Store) KeepDraft(id string) error {
	now := time.Now()
	if safefile.IsLink(s.draftFile(id)) {
		return os.ErrNotExist
	}
	return os.Chtimes(s.draftFile(id), now, now)
}

// Outcome returns how a question stands, with its rule as it now reads.
func (s *Store) Outcome(id string) (Outcome, error) {
	status, err := s.Status(id)
	var it *Item
	switch status {
	case Pending:
		it, status, err = s.Item(id) // nobody can decide a damaged one, so do not wait for that
	case Discarded:
		it, _ = s.read(status, id)
	}
	undecided := func() Outcome { return Outcome{ID: id, Status: status, Proposal: it != nil && it.Proposal != nil} }
	if err != nil || status != Decided {
		return undecided(), err
	}
	if info, err := os.Stat(s.draftFile(id)); err == nil && time.Since(info.ModTime()).Abs() < DraftLease {
		return Outcome{ID: id, Status: Pending, DraftUntil: info.ModTime().Add(DraftLease)}, nil
	}
	// The item is read only now, since ending a draft rewrites it.
	if it, status, err = s.Item(id); err != nil || status != Decided {
		return undecided(), err
	}
	out := Outcome{ID: id, Status: Decided, Verdict: it.Verdict, Because: it.Because, Revealed: it.Revealed, Proposal: it.Proposal != nil}
	if rule, absent, _ := s.ruleOf(it); rule != nil {
		if out.Rule = rule.Text; out.Proposal {
			out.Scope = strings.Join(rule.Globs, ", ")
		}
	} else if absent {
		out.Rule = it.Rule
	} else if now, _ := s.Status(id); now == Pending { // an undo took the rule since the item was read
		status = now
		return undecided(), nil
	}
	return out, nil
}
