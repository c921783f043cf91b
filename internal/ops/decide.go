package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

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
		v := canon.Verdict{Because: d.Because, Draft: d.Draft, Wording: canon.Wording{Globs: d.Globs}}
		if it.Proposal != nil || d.answer != "" {
			if v, err = d.yesOrNo(it); err == nil && v.Choice == canon.Accepted {
				err = d.addToRule(store, it, &v.Wording)
			}
		} else {
			v.Choice, err = d.choice(it)
			v.Wording.Text, r.Weak = d.wording(store)
			if err == nil && strings.TrimSpace(d.Because) == "" {
				err = refusef("a verdict needs a choice and a reason")
			}
		}
		if err == nil {
			err = d.addFields(it, &v, r.Weak)
		}
		// What adds to a personal rule has that rule's words, which are not for committing.
		v.Wording.Personal = d.Personal || it.Proposal != nil && strings.HasPrefix(it.Proposal.For, canon.PersonalPrefix)
		if err == nil && d.Personal && !d.Draft && strings.TrimSpace(v.Wording.Text) == "" {
			err = refusef("this verdict leaves no rule to keep for all your repositories; word one with --rule LINE")
		}
		if err != nil && status == canon.Pending {
			return err
		}
		done := p.expectChange(store.CheckoutOf(it))
		r.Item, r.Rule, err = tx.Decide(id, v)
		done(err == nil && (r.Rule != nil && !r.Item.Personal || it.RuleID != "")) // an interrupted verdict may have left a rule
		return err
	})
	switch {
	case err != nil || r.Rule == nil:
	case !(field.Set{Check: field.Check(r.Item.AddedCheck), Options: r.Item.AddedOptions}).Empty():
	case r.Item.Repeats:
		p.warnRepeated(r.Rule)
	default:
		if p.warnWeak(*r.Rule); d.Globs != nil {
			p.warnScope(ctx, r.Rule.Globs)
		}
	}
	if err == nil && r.Rule != nil {
		if p.reportCheck(ctx, *r.Rule); !d.Draft {
			p.warnElsewhere(*r.Rule)
		}
	}
	return r, err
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
	if weak = english.WeakRule(reason); weak != "" {
		return "", weak
	}
	if _, err := store.Check(canon.Rule, canon.Entry{Text: reason}); err != nil {
		return "", "it is too long"
	}
	return reason, ""
}

// HoldDraft keeps a draft verdict from waiting agents until release is called
// or the process ends. Either way they then get the rule as it stands.
func (p *Project) HoldDraft(id string) (release func()) {
	store, done := p.store, make(chan struct{})
	go func() {
		tick := time.NewTicker(canon.DraftLease / 4)
		defer tick.Stop()
		for store.KeepDraft(id) == nil {
			select {
			case <-tick.C:
			case <-done:
				return
			}
		}
	}()
	return func() { close(done) }
}

// Settle gives a decided question's rule its final wording, or with nil leaves
// it as it is, and releases whoever waits. It returns the rule, if there is one.
func (p *Project) Settle(ctx context.Context, id string, w *canon.Wording) (*canon.Entry, error) {
	return p.SettleAsSeen(ctx, id, w, nil)
}

// ErrRuleChanged reports that a rule was edited or removed after the person began to word it.
var ErrRuleChanged = fmt.Errorf("the rule was changed somewhere else: %w", canon.ErrWrongStatus)

// SettleAsSeen is [Project.Settle] for a wording that started from a [canon.Entry.FullRevision].
// If the rule has another now, it writes nothing and fails with [ErrRuleChanged].
func (p *Project) SettleAsSeen(ctx context.Context, id string, w *canon.Wording, revision *string) (rule *canon.Entry, err error) {
	store, err := p.Store()
	if err != nil {
		return nil, err
	}
	err = store.Update(ctx, func(tx *canon.Tx) error {
		it, _, err := store.Item(id)
		if err != nil {
			return err
		}
		if w != nil && revision != nil {
			now, err := store.RuleOf(it)
			if err != nil {
				return err
			} else if now.FullRevision() != *revision {
				return ErrRuleChanged
			}
		}
		if w != nil && w.Check != nil {
			w = new(*w)
			fields := field.Set{Check: field.Check(*w.Check), Options: *cmp.Or(w.Options, &field.Options{})}
			if err := proveWording(it, it.Verdict, w, fields); err != nil {
				return err
			}
		}
		done := p.expectChange(store.CheckoutOf(it))
		rule, err = tx.Settle(id, w)
		done(err == nil && w != nil && (rule != nil || it.RuleID != ""))
		if now, _, _ := store.Item(id); rule != nil && now != nil && now.Repeats && now.RuleID != it.RuleID {
			p.warnRepeated(rule)
		}
		return err
	})
	if err == nil && rule != nil && w != nil && w.Globs != nil {
		p.warnScope(ctx, rule.Globs)
	}
	if err == nil && rule != nil {
		p.warnElsewhere(*rule)
	}
	return rule, err
}
