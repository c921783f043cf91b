package canon

import (
	"cmp"
	"errors"
	"strings"
)

// EditedRule returns the rule that [Tx.Reopen] would remove, if it no longer reads as the verdict left it.
// An item of the original tool's does not record how that was, so its rule never counts as edited.
func (s *Store) EditedRule(it *Item) (*Entry, error) {
	rule, err := s.RuleOf(it)
	if rule == nil || it.Repeats || it.RuleID == "" {
		return nil, err
	}
	if heir, err := s.heir(it, rule.ID); heir != nil || err != nil {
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

// Disown lets a decided question's rule outlast [Tx.Reopen].
func (tx *Tx) Disown(id string) error {
	it, err := tx.item(id, Decided)
	if err != nil {
		return err
	}
	it.Repeats = true
	return writeItem(tx.s.ItemDir(Decided, id), it)
}

// ProposedFor returns the rule that a proposal would add to, as it now reads.
// It is nil if the item names none, or a pack's, or one that has been removed.
func (s *Store) ProposedFor(it *Item) (*Entry, error) {
	if it.Proposal == nil || it.Proposal.For == "" {
		return nil, nil
	}
	home := s.CheckoutOf(it)
	ref, personal := strings.CutPrefix(it.Proposal.For, PersonalPrefix)
	if strings.Contains(ref, ":") {
		return nil, nil
	}
	var err error
	if personal {
		if home, err = s.Personal(); err != nil {
			return nil, err
		}
	}
	rule, err := home.Find(Rule, cmp.Or(it.Proposal.ForID, ref))
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	rule.Origin = home.origin
	return &rule, nil
}
