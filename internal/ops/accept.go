package ops

import (
	"cmp"
	"context"
	"strings"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/scope"
)

// Accept says yes to a proposal, to a question with one variant, or to a relayed
// answer. A proposal becomes a rule, with any wording and scope that d gives.
// The others make a rule only if d words one. The reason is optional.
func (p *Project) Accept(ctx context.Context, id string, d Decision) (Ruling, error) {
	if r, ok := p.Relayed(id); ok {
		return p.Confirm(ctx, r, d)
	}
	d.answer = canon.Accepted
	return p.Decide(ctx, id, d)
}

// Reject is the opposite of [Project.Accept], and leaves no rule.
func (p *Project) Reject(ctx context.Context, id string, d Decision) (Ruling, error) {
	d.answer = canon.Rejected
	return p.Decide(ctx, id, d)
}

// yesOrNo returns the verdict on a proposal, or that of Accept or Reject on a question.
func (d Decision) yesOrNo(it *canon.Item) (canon.Verdict, error) {
	v := canon.Verdict{Because: d.Because, Wording: canon.Wording{Globs: d.Globs}}
	labels := it.Labels()
	if len(labels) > 1 {
		return v, refusef("question %s has %d variants, so it needs a pick: stet decide %[1]s LABEL --because TEXT", it.ID, len(labels))
	}
	if d.Rule != nil {
		v.Wording.Text = strings.TrimSpace(*d.Rule)
	}
	switch said := cmp.Or(d.answer, strings.TrimSpace(d.Label+d.Verdict)); strings.ToLower(said) {
	case "", strings.ToLower(labels[0]), canon.Accepted, "accept", "yes":
	case canon.Rejected, "reject", "no":
		v.Choice = canon.Rejected
		if v.Wording.Text != "" {
			return v, refusef("a rejection makes no rule; to reword %s, accept it in your own words", it.ID)
		}
		return v, nil
	default:
		return v, refusef("%s is a proposal, so %q is no verdict on it: accept it or reject it", it.ID, plain.Clip(said, 40))
	}

	v.Choice = canon.Accepted
	switch {
	case it.Proposal == nil:
		v.Choice = labels[0]
		if v.Wording.Text == "" && d.Globs != nil {
			return v, refusef("question %s proposes no rule, so the globs need a rule to go with them", it.ID)
		}
	case d.Rule == nil:
		v.Wording.Text = it.Question
	case v.Wording.Text == "":
		return v, refusef("accepting a proposal makes a rule: word one, or reject it")
	}
	return v, nil
}

// addToRule fits the wording of an accepted proposal to the rule that it adds
// to, if any. What the person left as proposed stays as the rule now has it.
func (d Decision) addToRule(store *canon.Store, it *canon.Item, w *canon.Wording) error {
	rule, err := store.ProposedFor(it)
	asProposed := d.Revision == nil // otherwise they started from the rule itself
	switch {
	case err != nil:
		return err
	case !asProposed && *d.Revision != rule.FullRevision():
		return ErrRuleChanged
	case rule == nil:
		return nil
	case d.Personal && !strings.HasPrefix(it.Proposal.For, canon.PersonalPrefix):
		return refusef("%s adds to rule %s, which is this project's; accept it without --user", it.ID, rule.Ref())
	}
	if d.Rule == nil || asProposed && w.Text == it.Question {
		w.Text = rule.Text
	}
	if w.Globs == nil || asProposed && scope.Same(w.Globs, it.Scope()) {
		w.Globs = append([]string{}, rule.Globs...)
	}
	return nil
}
