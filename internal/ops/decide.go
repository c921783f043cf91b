package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/english"
	"stet/internal/field"
	"stet/internal/plain"
)

// A Decision is a person's answer to an open question.
type Decision struct {
	Label   string // in any case; a question with one variant needs none
	Verdict string // the person's own words, in place of a label
	Because string
	Rule    *string      // nil makes the reason the rule, unless it is weak; empty makes none
	Globs   []string     // the rule's scope: nil for the item's own, empty for every file
	Fields  field.Change // to a proposal's fields, or to none
	// Personal makes the rule the person's own, for every repository.
	Personal bool

	// Created is that of the item that the person saw, if they saw one. It
	// keeps the verdict off a question that has since taken the same id.
	Created string
	// Revision, if set, is the [canon.Entry.FullRevision] of the rule that a proposal adds to, as the person saw it.
	Revision *string
	// Draft withholds the verdict from waiting agents while the person words
	// the rule. Follow it with [Project.HoldDraft] and [Project.Settle].
	Draft bool

	answer string // set by Accept and Reject
}

// A Ruling is a decided question and what it left behind.
type Ruling struct {
	Item *canon.Item
	Rule *canon.Entry // nil if there is none
	Weak string       // why the reason did not become the rule
}

// Decide records a verdict, lifts the question's claim and syncs its rule.
func (p *Project) Decide(ctx context.Context, id string, d Decision) (r Ruling, err error) {
	if err := d.credentials(); err != nil {
		return r, err
	}
	store, id, err := p.resolve(id)
	if err != nil {
		return r, err
	}
	err = store.Update(ctx, func(tx *canon.Tx) error {
		it, status, err := store.Item(id)
		if err != nil {
			return err
		}
		if d.Created != "" && d.Created != it.Created {
			return fmt.Errorf("question %s was replaced while you looked at it: %w", id, canon.ErrWrongStatus)
		}
		v, weak, err := d.verdict(store, it)
		r.Weak = weak
		if err != nil && status == canon.Pending { // for any other status, tx.Decide has the better refusal
			return err
		}
		done := p.syncAfterChange(store.CheckoutOf(it))
		r.Item, r.Rule, err = tx.Decide(id, v)
		done(err == nil && (r.Rule != nil && !r.Item.Personal || it.RuleID != "")) // an interrupted verdict may have left a rule
		return err
	})
	if err == nil && r.Rule != nil {
		p.warnDecided(ctx, d, r)
	}
	return r, err
}

// verdict checks a decision against its item. Weak says why the reason did not become the rule.
func (d Decision) verdict(store *canon.Store, it *canon.Item) (v canon.Verdict, weak string, err error) {
	if it.Proposal != nil || d.answer != "" {
		v, err = d.yesOrNo(it)
		if err == nil && v.Choice == canon.Accepted {
			err = d.addToRule(store, it, &v.Wording)
		}
	} else {
		v = canon.Verdict{Because: d.Because, Draft: d.Draft, Wording: canon.Wording{Globs: d.Globs}}
		v.Choice, err = d.choice(it)
		v.Wording.Text, weak = d.wording(store)
		if err == nil && strings.TrimSpace(d.Because) == "" {
			err = refusef("a verdict needs a choice and a reason")
		}
	}
	if err == nil {
		err = d.addFields(it, &v, weak)
	}
	// A proposal that adds to a personal rule repeats its words, which must not be committed.
	v.Wording.Personal = d.Personal || it.Proposal != nil && strings.HasPrefix(it.Proposal.For, canon.PersonalPrefix)
	if err == nil && d.Personal && !d.Draft && strings.TrimSpace(v.Wording.Text) == "" {
		err = refusef("this verdict leaves no rule to keep for all your repositories; word one with --rule LINE")
	}
	return v, weak, err
}

// warnDecided says what the person should know of the rule that their decision left.
func (p *Project) warnDecided(ctx context.Context, d Decision, r Ruling) {
	added := field.Set{Check: field.Check(r.Item.AddedCheck), Options: r.Item.AddedOptions}
	switch {
	case !added.Empty(): // an existing rule gained fields, so its words and scope are not new
	case r.Item.Repeats:
		p.warnRepeated(r.Rule)
	default:
		p.warnWeak(*r.Rule)
		if d.Globs != nil {
			p.warnScope(ctx, r.Rule.Globs)
		}
	}
	p.reportCheck(ctx, *r.Rule)
	if !d.Draft {
		p.warnElsewhere(*r.Rule)
	}
}

// addFields gives a verdict the fields that the person typed or accepted.
func (d Decision) addFields(it *canon.Item, v *canon.Verdict, weak string) error {
	var proposed field.Set
	if it.Proposal != nil && v.Choice == canon.Accepted {
		proposed = it.Proposal.Fields()
	}
	fields := d.Fields.Apply(proposed)
	for f := range fields.Values() {
		if weak != "" {
			return refusef("%s needs a rule, and the reason is too weak for one: %s; word it with --rule LINE", fieldNoun(f), weak)
		}
		return proveWording(it, v.Choice, &v.Wording, fields)
	}
	return nil
}

func (p *Project) warnRepeated(rule *canon.Entry) {
	p.warnf("rule %s already says this, so no other was added", rule.Ref())
}

func (d Decision) choice(it *canon.Item) (string, error) {
	labels := it.Labels()
	if label, ok := MatchLabel(it, d.Label+d.Verdict); ok {
		return label, nil
	}
	switch {
	case d.Label == "" && d.Verdict != "":
		return d.Verdict, nil
	case d.Label != "":
		return "", refusef("question %s has no variant %q; its labels are %s", it.ID, plain.Clip(d.Label, 40), strings.Join(labels, ", "))
	case len(labels) == 1:
		return labels[0], nil
	}
	return "", refusef("question %s needs one of the labels %s, or a verdict in your own words", it.ID, strings.Join(labels, ", "))
}

// MatchLabel returns the item's label that was typed, in whatever case.
func MatchLabel(it *canon.Item, typed string) (string, bool) {
	labels := it.Labels()
	typed = strings.TrimSpace(typed)
	if slices.Contains(labels, typed) {
		return typed, true
	}
	if i := slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(label, typed) }); i >= 0 {
		return labels[i], true
	}
	return "", false
}

// wording returns the rule's text, or why the reason cannot be that.
func (d Decision) wording(store *canon.Store) (text, weak string) {
	if d.Rule != nil {
		return *d.Rule, ""
	}
	reason := plain.Text(d.Because)
	if weak := english.WeakRule(reason); weak != "" {
		return "", weak
	}
	if _, err := store.Check(canon.Rule, canon.Entry{Text: reason}); err != nil {
		return "", "it is too long"
	}
	return reason, ""
}
