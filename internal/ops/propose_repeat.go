package ops

import (
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/rulebook"
	"stet/internal/scope"
)

// findRepeat returns the answer to a proposal that is already a rule, was rejected or
// is waiting, or nil for a new one. If only its fields are new to a rule, it rewrites
// the item to propose just those. The caller holds the lock.
func (p *Project) findRepeat(it *canon.Item) (*Proposed, error) {
	text := it.Question
	rules, err := rulebook.Open(p.store).All()
	if err != nil {
		return nil, err
	}
	decided, err := p.proposalsLike(text, canon.Decided)
	if err != nil {
		return nil, err
	}
	open, err := p.proposalsLike(text, canon.Pending)
	if err != nil {
		return nil, err
	}

	// Turning down one pattern says nothing of the rule, or of another pattern.
	wanted := it.Proposal.Fields()
	samePatterns := func(d *canon.Item) bool { // or, with none, the same settings
		theirs := d.Proposal.Fields()
		return theirs.Terms() == wanted.Terms() && (wanted.Terms() != "" || theirs.String() == wanted.String())
	}
	decided = slices.DeleteFunc(decided, func(d *canon.Item) bool { return d.Proposal.For != "" && !samePatterns(d) })

	var elsewhere *canon.Entry
	for _, rule := range rules.Entries {
		out := canon.Outcome{Status: canon.Decided, Verdict: "already a rule", Rule: rule.Text, Proposal: true}
		says := rulebook.Says(rule, text)
		settled := says && scope.Inside(it.Scope(), rule.Globs)
		// The person may have accepted these words as another wording, or for fewer files.
		if i := slices.IndexFunc(decided, func(d *canon.Item) bool { return d.RuleID == rule.ID }); i >= 0 {
			says, settled = true, scope.Inside(it.Scope(), rule.Globs) || scope.Inside(it.Scope(), decided[i].Scope())
			out.ID, out.Verdict, out.Because = decided[i].ID, decided[i].Verdict, decided[i].Because
		}
		otherTerms := wanted.Terms() != "" && rule.Fields().Terms() != "" && rule.Fields().Terms() != wanted.Terms()
		if gains := rule.Fields().Gains(wanted); settled && !otherTerms && !gains.Empty() {
			wanted = gains
			i := slices.IndexFunc(decided, samePatterns)
			if i < 0 {
				*it = *canon.NewProposal(rule.Text, canon.Proposal{Globs: rule.Globs, Evidence: it.Proposal.Evidence, Check: canon.Check(gains.Check), Options: gains.Options, For: rule.Ref(), ForID: rule.ID})
				if !rulebook.Says(canon.Entry{Text: rule.Text}, text) { // the person reworded it
					return p.findRepeat(it)
				}
				decided, elsewhere = nil, nil
				break
			}
			p.warnf("the person has seen this check, in %s, and rule %s stands without it", decided[i].ID, rule.Ref())
		} else if settled && otherTerms {
			p.warnf("rule %s keeps the check that it has; only the person can change it", rule.Ref())
		}
		if settled {
			return &Proposed{Outcome: out, Summary: "Nothing was queued: this is already rule " + rule.Ref() + ", for " +
				scopeWords(rule.Globs) + ": " + agenttext.Enclosed(rule.Text)}, nil
		} else if says {
			elsewhere = &rule
		}
	}
	if i := slices.IndexFunc(decided, func(d *canon.Item) bool { return d.Verdict == canon.Rejected }); i >= 0 {
		out, err := p.store.Outcome(decided[i].ID)
		return &Proposed{Outcome: out, Summary: "Nothing was queued. " + p.Verdict(out).Line(false)}, err
	}
	if len(open) > 0 {
		id, held := open[0].ID, open[0].Scope()
		if !wanted.Empty() && !samePatterns(open[0]) {
			p.warnf("%s does not gain this check; the person can give it when accepting", id)
		}
		if !scope.Inside(it.Scope(), held) {
			p.warnf("%s keeps its scope; the person can change that when accepting it", id)
		}
		return &Proposed{Outcome: canon.Outcome{ID: id, Status: canon.Pending, Proposal: true},
			Summary: "Already proposed as " + id + ", for " + scopeWords(held) + ". " + agenttext.WhileProposed(id, p.Typing())}, nil
	}
	if elsewhere != nil {
		p.warnf("rule %s says this already, but only for %s", elsewhere.Ref(), scopeWords(elsewhere.Globs))
	}
	return nil, nil
}

// NewPart names what a proposal for an existing rule would add to it.
func NewPart(p *canon.Proposal) string {
	for f := range p.Fields().Values() {
		return "the" + strings.TrimPrefix(fieldNoun(f), "a")
	}
	return "the check"
}

func (p *Project) proposalsLike(text string, status canon.Status) ([]*canon.Item, error) {
	items, broken, err := p.store.Items(status)
	for _, b := range broken {
		p.warnf("%s is damaged, so this may repeat it: %s", b.ID, b.Error)
	}
	return slices.DeleteFunc(items, func(it *canon.Item) bool {
		return it.Proposal == nil || !rulebook.Says(canon.Entry{Text: it.Question}, text)
	}), err
}
