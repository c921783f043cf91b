package canon

import (
	"context"
)

// releaseRule detaches an item from its rule, and returns the rule if the caller may
// now change or remove it. If another verdict repeats the rule, that verdict
// becomes its owner, and the result is nil.
func (tx *Tx) releaseRule(it *Item, status Status) (*Entry, error) {
	if err := tx.removeAddedFields(it); err != nil {
		return nil, err
	}
	if it.Repeats || status == Pending && it.RuleID == "" {
		return nil, nil
	}
	rule, err := tx.s.RuleOf(it)
	if err != nil || it.RuleID == "" && rule == nil {
		return nil, err
	}
	id := it.RuleID
	if rule != nil {
		id = rule.ID
	}
	other, err := tx.s.otherVerdictWith(it, id)
	if other != nil {
		other.Repeats, other.RuleRevision = false, it.RuleRevision
		return nil, writeItem(tx.s.ItemDir(Decided, other.ID), other)
	}
	if rule == nil { // if git work took it, it must not come back without its verdict
		_ = ForgetLost(context.Background(), tx.s.root, id)
	}
	return rule, err
}

// otherVerdictWith returns another decided item that has the same rule, or nil.
func (s *Store) otherVerdictWith(it *Item, ruleID string) (*Item, error) {
	decided, _, err := s.Items(Decided)
	for _, other := range decided {
		if other.ID != it.ID && other.RuleID == ruleID && other.Personal == it.Personal && (it.Personal || other.Checkout == it.Checkout) {
			return other, nil
		}
	}
	return nil, err
}

// removeAddedFields removes the fields that the item added to an older rule, unless they have been changed since.
func (tx *Tx) removeAddedFields(it *Item) error {
	added := fieldsOf(it.AddedCheck, it.AddedOptions)
	it.AddedCheck, it.AddedOptions = Check{}, Options{}
	if added.Empty() {
		return nil
	}
	rule, err := tx.s.RuleOf(it)
	if rule == nil {
		return err
	}
	if rest := rule.Fields().Without(added); rest.Gains(rule.Fields()).String() == added.String() {
		home, err := tx.txForRule(it, it.Personal)
		if err == nil {
			_, err = home.Edit(Rule, rule.ID, func(e *Entry) { e.SetFields(rest) })
		}
		return err
	}
	return err
}

// dropRule removes and returns an item's rule, unless that existed before the verdict or another verdict has it too.
func (tx *Tx) dropRule(it *Item, status Status) (*Entry, error) {
	rule, err := tx.releaseRule(it, status)
	if rule != nil && err == nil {
		err = tx.removeRule(it, rule.ID)
	}
	return rule, err
}
