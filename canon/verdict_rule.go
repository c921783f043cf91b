package canon

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/english"
	"stet/internal/plain"
	"stet/internal/scope"
)

// word makes the canon and the stored item agree with w. In case the writer is
// killed, an open item names its rule before the rule is written, so that
// [Tx.finish] can find it, and a decided one only after, so that it never lacks it.
// A rule that changes owner is written in its new file before it leaves the old.
func (tx *Tx) word(it *Item, status Status, w Wording) (*Entry, error) {
	dir := tx.s.ItemDir(status, it.ID)
	if strings.TrimSpace(w.Text) == "" {
		if _, err := tx.dropRule(it, status); err != nil {
			return nil, err
		}
		it.Rule, it.RuleID, it.RuleRevision, it.Repeats, it.Personal = "", "", "", false, false
		return nil, writeItem(dir, it)
	}
	home, err := tx.home(it, w.Personal)
	if err != nil {
		return nil, err
	}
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
	if err := home.s.check(Rule, &e); err != nil {
		return nil, err
	}
	explanation := e.Body
	e.Body = strings.TrimSpace(e.Body + "\n" + maskCredentials(history(it, e.Text)))

	own, err := tx.takeRule(it, status)
	if err != nil {
		return nil, err
	}
	twin, err := tx.s.ProposedFor(it)
	named := twin != nil && own == nil && twin.Origin == home.s.origin
	if err == nil && !named {
		twin, err = home.s.twin(e, own)
	}
	if err != nil {
		return nil, err
	}
	if terms := e.Fields().Terms(); twin != nil && terms != "" && !slices.Contains([]string{"", terms}, twin.Fields().Terms()) {
		return nil, errorf(ErrInvalid, "rule %s already says this, with another check; change it with: stet rule edit %[1]s", twin.Ref())
	}
	if own != nil {
		e.Check, e.Options = *cmp.Or(w.Check, &own.Check), *cmp.Or(w.Options, &own.Options)
	}
	var gains Fields
	if twin != nil {
		gains = twin.Fields().Gains(e.Fields())
	}
	it.AddedCheck, it.AddedOptions = Check(gains.Check), gains.Options
	if own != nil && status != Decided {
		if err := tx.removeRule(it, own.ID); err != nil {
			return nil, err
		}
		own = nil
	}
	before := *it
	reworded := own != nil && twin == nil && it.Personal == w.Personal
	switch it.Rule, it.Repeats, it.Personal = e.Text, twin != nil, w.Personal; {
	case twin != nil:
		it.RuleID = twin.ID
	case reworded:
		it.RuleID = own.ID
	default:
		it.RuleID = randomID()
	}
	stored := e
	_ = stored.clean(Rule) // the write refuses what this would
	it.RuleRevision = stored.FullRevision()
	if status != Decided {
		if err := writeItem(dir, it); err != nil {
			return nil, err
		}
	}
	switch e.ID = it.RuleID; {
	case twin != nil && !named && gains.Empty() && !slices.ContainsFunc(e.Tags, func(tag string) bool { return !slices.Contains(twin.Tags, tag) }):
		e = *twin
	case twin != nil:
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
	if e.Origin = home.s.origin; err != nil || status != Decided {
		return &e, err
	}
	if err = writeItem(dir, it); err == nil && own != nil && !reworded {
		err = tx.removeRule(&before, own.ID)
	}
	return &e, err
}

// twin returns a rule, other than own, that says what e does about the same files.
func (s *Store) twin(e Entry, own *Entry) (*Entry, error) {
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

// takeRule returns the rule that is the item's alone to change or remove, if
// any. One that another verdict repeats passes to that verdict instead.
func (tx *Tx) takeRule(it *Item, status Status) (*Entry, error) {
	if err := tx.takeFields(it); err != nil {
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
	heir, err := tx.s.heir(it, id)
	if heir != nil {
		heir.Repeats, heir.RuleRevision = false, it.RuleRevision
		return nil, writeItem(tx.s.ItemDir(Decided, heir.ID), heir)
	}
	if rule == nil { // if git work took it, it must not come back without its verdict
		_ = ForgetLost(context.Background(), tx.s.root, id)
	}
	return rule, err
}

// heir returns another verdict that stands behind an item's rule, if there is one.
func (s *Store) heir(it *Item, ruleID string) (*Item, error) {
	decided, _, err := s.Items(Decided)
	for _, other := range decided {
		if other.ID != it.ID && other.RuleID == ruleID && other.Personal == it.Personal && (it.Personal || other.Checkout == it.Checkout) {
			return other, nil
		}
	}
	return nil, err
}

// takeFields removes the fields that the item added to an older rule, unless they have been changed since.
func (tx *Tx) takeFields(it *Item) error {
	added := fieldsOf(it.AddedCheck, it.AddedOptions)
	if it.AddedCheck, it.AddedOptions = (Check{}), (Options{}); added.Empty() {
		return nil
	}
	rule, err := tx.s.RuleOf(it)
	if rule == nil {
		return err
	}
	if rest := rule.Fields().Without(added); rest.Gains(rule.Fields()).String() == added.String() {
		home, err := tx.home(it, it.Personal)
		if err == nil {
			_, err = home.Edit(Rule, rule.ID, func(e *Entry) { e.SetFields(rest) })
		}
		return err
	}
	return err
}

// dropRule removes and returns the rule that only this item stands behind, if any.
func (tx *Tx) dropRule(it *Item, status Status) (*Entry, error) {
	rule, err := tx.takeRule(it, status)
	if rule != nil && err == nil {
		err = tx.removeRule(it, rule.ID)
	}
	return rule, err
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

const (
	askedPrefix   = "Asked: "
	becausePrefix = "Because: "
)

// history tells a later reader where a rule came from.
func history(it *Item, rule string) string {
	quote := func(text string) string { return maskCredentials(plain.Line(text)) }
	reason := ""
	if because := quote(it.Because); because != "" && because != plain.Line(rule) {
		reason = "\n" + becausePrefix + because
	}
	if it.Proposal != nil { // its first wording and its evidence are not for committing
		return strings.TrimSpace(reason)
	}
	name := func(label string) string {
		return quote(label) + " (" + plain.Clip(quote(it.Map[label]), 80) + ")"
	}
	text := askedPrefix + `"` + plain.Clip(quote(it.Question), 300) + `" — `
	if labels := it.Labels(); !slices.Contains(labels, it.Verdict) {
		text += "verdict: " + strings.TrimSuffix(quote(it.Verdict), ".")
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
		return e.Passage == "" && e.From != "" && e.From != correction && (strings.HasPrefix(line, askedPrefix) || strings.HasPrefix(line, becausePrefix))
	})
	return plain.Line(strings.Join(lines, " "))
}
