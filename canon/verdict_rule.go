package canon

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/english"
	"stet/internal/scope"
)

// applyWording makes RULES.md and the stored item agree with w, and returns the rule.
//
// The order of the writes allows for a killed writer. An open item names its rule
// before the rule is written, so that [Tx.finish] can find and remove it. A decided
// item names it only afterwards, so that it never names a rule that is missing.
// A rule that moves to another file is written there before it leaves the old one.
func (tx *Tx) applyWording(it *Item, status Status, w Wording) (*Entry, error) {
	dir := tx.s.ItemDir(status, it.ID)
	if strings.TrimSpace(w.Text) == "" {
		if _, err := tx.dropRule(it, status); err != nil {
			return nil, err
		}
		it.clearRule()
		return nil, writeItem(dir, it)
	}
	home, err := tx.txForRule(it, w.Personal)
	if err != nil {
		return nil, err
	}
	e := w.rule(it)
	if err := home.s.check(Rule, &e); err != nil {
		return nil, err
	}
	explanation := e.Body
	e.Body = strings.TrimSpace(e.Body + "\n" + maskCredentials(verdictRecord(it, e.Text)))

	// own is the rule of an earlier wording. existing is another rule, which the
	// verdict adds to: the one that a proposal names, or one that says the same.
	own, err := tx.releaseRule(it, status)
	if err != nil {
		return nil, err
	}
	existing, err := tx.s.ProposedFor(it)
	named := existing != nil && own == nil && existing.Origin == home.s.origin
	if err == nil && !named {
		existing, err = home.s.duplicateOf(e, own)
	}
	if err != nil {
		return nil, err
	}
	if existing != nil && checksDiffer(e, *existing) {
		return nil, errorf(ErrInvalid, "rule %s already says this, with another check; change it with: stet rule edit %[1]s", existing.Ref())
	}
	if own != nil {
		e.Check, e.Options = *cmp.Or(w.Check, &own.Check), *cmp.Or(w.Options, &own.Options)
	}
	var gains Fields
	if existing != nil {
		gains = existing.Fields().Gains(e.Fields())
	}
	it.AddedCheck = Check(gains.Check)
	it.AddedOptions = gains.Options
	if own != nil && status != Decided { // an interrupted verdict left it
		if err := tx.removeRule(it, own.ID); err != nil {
			return nil, err
		}
		own = nil
	}

	before := *it
	reworded := own != nil && existing == nil && it.Personal == w.Personal
	switch {
	case existing != nil:
		e.ID = existing.ID
	case reworded:
		e.ID = own.ID
	default:
		e.ID = randomID()
	}
	it.setRule(e, existing != nil, w.Personal)
	if status != Decided {
		if err := writeItem(dir, it); err != nil {
			return nil, err
		}
	}

	switch {
	case existing != nil && !named && gains.Empty() && hasTags(*existing, e.Tags):
		e = *existing
	case existing != nil:
		e, err = home.Edit(Rule, e.ID, func(old *Entry) {
			old.Tags = slices.Concat(old.Tags, e.Tags)
			joined, _ := old.Fields().Join(gains) // gains replace nothing
			old.SetFields(joined)
			if named {
				old.Text, old.Globs, old.Body = e.Text, e.Globs, explanation+"\n"+old.Body
			}
		})
	case reworded:
		e, err = home.Edit(Rule, e.ID, func(old *Entry) {
			old.Text, old.Body, old.Globs, old.Check, old.Options = e.Text, e.Body, e.Globs, e.Check, e.Options
		})
	default:
		e, err = home.add(Rule, e)
	}
	e.Origin = home.s.origin
	if err != nil || status != Decided {
		return &e, err
	}
	if err := writeItem(dir, it); err != nil {
		return &e, err
	}
	if own != nil && !reworded {
		return &e, tx.removeRule(&before, own.ID)
	}
	return &e, nil
}

// rule returns the entry that w asks for. What w leaves out comes from the item.
func (w Wording) rule(it *Item) Entry {
	e := Entry{Text: w.Text, From: it.ID, Tags: it.Tags, Globs: it.Scope()}
	if it.Proposal != nil {
		e.From = fromProposal
	}
	if w.Globs != nil {
		e.Globs = w.Globs
	}
	if w.Check != nil {
		e.Check = *w.Check
	}
	if w.Options != nil {
		e.Options = *w.Options
	}
	return e
}

// checksDiffer reports whether two rules both have a check, and not the same one.
func checksDiffer(a, b Entry) bool {
	x, y := a.Fields().Terms(), b.Fields().Terms()
	return x != "" && y != "" && x != y
}

func hasTags(e Entry, tags []string) bool {
	return !slices.ContainsFunc(tags, func(tag string) bool { return !slices.Contains(e.Tags, tag) })
}

// setRule records the rule that the item's verdict leaves.
func (it *Item) setRule(e Entry, repeats, personal bool) {
	it.Rule, it.RuleID = e.Text, e.ID
	it.Repeats, it.Personal = repeats, personal
	_ = e.clean(Rule) // if this fails, so does the write of the rule
	it.RuleRevision = e.FullRevision()
}

func (it *Item) clearRule() {
	it.Rule, it.RuleID, it.RuleRevision = "", "", ""
	it.Repeats, it.Personal = false, false
}

// duplicateOf returns a rule, other than own, that says what e does about the same files.
func (s *Store) duplicateOf(e Entry, own *Entry) (*Entry, error) {
	list, err := s.Entries(Rule)
	for _, other := range list.Entries {
		if (own == nil || other.ID != own.ID) && e.Repeats(other) {
			other.Origin = s.origin
			return &other, nil
		}
	}
	return nil, err
}

// Repeats reports whether e has another entry's scope, and says nothing that the
// other does not. Case, punctuation, inflection and filler make no difference;
// numbers, signs and identifiers do.
func (e Entry) Repeats(other Entry) bool {
	if !scope.Same(e.Globs, other.Globs) {
		return false
	}
	similar := english.SimilarTo(strings.TrimSpace(e.Text + " " + e.Detail()))
	return similar(other.Text) || other.Body != "" && similar(other.Text+" "+other.Detail())
}

// CheckoutOf returns the store that holds an item's rule: that of the checkout
// that asked or, if that is gone, the main one. If that has no canon, it is s.
func (s *Store) CheckoutOf(it *Item) *Store {
	for _, root := range []string{it.Checkout, filepath.Dir(s.state)} {
		if root == s.root {
			return s
		}
		if other, err := Open(root); root != "" && err == nil && other.state == s.state && (root == it.Checkout || hasCanon(other.dir)) {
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
	home := s.CheckoutOf(it)
	if it.Personal {
		if home, err = s.Personal(); err != nil {
			return nil, true, err
		}
	}
	d, err := home.load(Rule)
	if err != nil {
		return nil, true, err
	}
	for _, g := range slices.Backward(d.groups) {
		// The original tool's items do not name their rule; the rule names the item.
		if len(g.versions) > 0 && (g.id == it.RuleID || it.RuleID == "" && g.versions[0].From == it.ID) {
			rule := g.versions[0]
			rule.Origin = home.origin
			return &rule, false, nil
		} else if g.id == it.RuleID {
			return nil, false, nil
		}
	}
	return nil, it.RuleID != "", nil
}
