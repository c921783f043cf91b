package canon

import (
	"strings"
)

// EditedRule returns the rule that [Tx.Reopen] would remove, if it no longer reads as the verdict left it.
// The original Node tool did not record that wording, so its rules never count as edited.
func (s *Store) EditedRule(it *Item) (*Entry, error) {
	rule, err := s.RuleOf(it)
	if rule == nil || it.Repeats || it.RuleID == "" {
		return nil, err
	}
	if other, err := s.otherVerdictWith(it, rule.ID); other != nil || err != nil {
		return nil, err
	}
	left := *rule
	left.SetFields(rule.Fields().Without(fieldsOf(it.AddedCheck, it.AddedOptions)))
	firstLine, _, _ := strings.Cut(it.Rule, "\n")
	// An item from before revisions were recorded has only its words to go by.
	if it.RuleRevision == left.FullRevision() || it.RuleRevision == "" && strings.TrimSpace(firstLine) == rule.Text {
		return nil, nil
	}
	return rule, nil
}

// Disown makes [Tx.Reopen] keep a decided question's rule.
func (tx *Tx) Disown(id string) error {
	it, err := tx.item(id, Decided)
	if err != nil {
		return err
	}
	it.Repeats = true
	return writeItem(tx.s.ItemDir(Decided, id), it)
}
