package canon

import (
	"errors"
	"os"
	"strings"
	"unicode/utf8"

	"stet/internal/plain"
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
	// Options, if nil, likewise keeps those that the rule has.
	Options *Options
	// Personal keeps the rule among the person's own, for every repository.
	Personal bool
}

// Decide records a verdict on an open question and lifts its claim. It returns
// the decided item and its rule, if the verdict leaves one.
func (tx *Tx) Decide(id string, v Verdict) (*Item, *Entry, error) {
	it, err := tx.item(id, Pending)
	if err != nil {
		return nil, nil, err
	}
	it.Verdict = plain.Line(v.Choice)
	it.Because = strings.TrimSpace(plain.Text(v.Because))
	if err := refuseCredentials("verdict", []string{it.Verdict, it.Because}, nil); err != nil {
		return nil, nil, err
	}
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
	it.DecidedAt = timestamp()
	if it.Proposal == nil { // a proposal was never blind
		it.Revealed = strings.Join(parts, ", ")
	}

	if err := tx.begin(id); err != nil {
		return nil, nil, err
	}
	defer tx.finish(id)
	tx.s.sweepDrafts()
	rule, err := tx.applyWording(it, Pending, v.Wording)
	if err != nil {
		return nil, nil, err
	}
	_ = os.Remove(tx.s.draftFile(id)) // usually there is none, and one that stays soon expires
	if v.Draft {
		if err := os.WriteFile(tx.s.draftFile(id), nil, 0o666); err != nil {
			return nil, nil, err
		}
	}
	return it, rule, tx.moveAndAnnounce(id, Pending, Decided)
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
		rule, err = tx.applyWording(it, Decided, *w)
	} else {
		rule, err = tx.s.RuleOf(it)
	}
	if err == nil {
		_ = os.Remove(tx.s.draftFile(id))
	}
	return rule, err
}

// Reopen takes a verdict back: the question is open again, and its rule, which
// Reopen returns, is removed unless it stands without this verdict.
func (tx *Tx) Reopen(id string) (*Entry, error) {
	it, err := tx.item(id, Decided)
	if err != nil {
		return nil, err
	}
	if err := tx.storeRuleID(it); err != nil {
		return nil, err
	}
	if err := tx.begin(id); err != nil {
		return nil, err
	}
	defer tx.finish(id)
	if err := tx.moveAndAnnounce(id, Decided, Pending); err != nil {
		return nil, err
	}
	rule, err := tx.dropRule(it, Pending)
	if err != nil { // the rule could not be removed, so the verdict is put back
		return nil, errors.Join(err, tx.s.move(tx.s.ItemDir(Pending, id), Decided, id))
	}
	_ = tx.s.forgetVerdict(it) // the verdict in an open item is never read
	return rule, nil
}

// storeRuleID stores the rule's id in an item that the original Node tool decided.
// Without it, the rule could not be found once the item is open again.
func (tx *Tx) storeRuleID(it *Item) error {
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
