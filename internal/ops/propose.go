package ops

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"unicode"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/english"
	"stet/internal/field"
	"stet/internal/plain"
	"stet/internal/question"
	"stet/internal/rulebook"
	"stet/internal/scope"
	"stet/internal/secret"
)

const (
	maxEvidence   = 20
	maxQuoteChars = 1000
)

// A Suggestion is a rule that someone other than the person would like.
type Suggestion struct {
	Text     string
	Globs    []string // none means every file
	Evidence []canon.Evidence
	Fields   field.Set
}

// Proposed is what became of a suggestion.
type Proposed struct {
	// Outcome is that of the new proposal, or of the earlier one that stands
	// for it. For a rule that no proposal made, it has no id.
	Outcome canon.Outcome
	Queued  bool   // it is new
	Summary string // for the proposer
}

// Propose queues a suggested rule, which binds nobody until the person accepts
// it. It queues nothing that is a rule already, is waiting, or was rejected.
func (p *Project) Propose(ctx context.Context, s Suggestion) (Proposed, error) {
	it, err := p.proposal(s)
	if err != nil {
		return Proposed{}, err
	}
	store, err := p.Ensure(ctx)
	if err != nil {
		return Proposed{}, err
	}
	var earlier *Proposed
	err = store.Update(ctx, func(tx *canon.Tx) (err error) {
		if earlier, err = p.precedent(it); earlier != nil || err != nil {
			return err
		}
		dir, err := store.Stage()
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }() // unless it was moved into the queue
		it.ID = freeID(store, question.Slug(it.Question))
		return tx.Enqueue(it, dir)
	})
	if err != nil {
		return Proposed{}, err
	} else if earlier != nil {
		return *earlier, nil
	}
	if why := english.WeakRule(it.Question); why != "" {
		p.warnf("the proposal is queued, but it would make a weak rule: %s", why)
	}
	p.warnUnmatched(ctx, it.Scope(), "it is proposed all the same")
	out := canon.Outcome{ID: it.ID, Status: canon.Pending, Proposal: true}
	summary := "Proposed " + it.ID + ", for " + scopeWords(it.Scope()) + ". " + agenttext.Unbinding(it.ID)
	if ref := it.Proposal.For; ref != "" {
		summary = "Rule " + ref + " says this already, so only " + NewPart(it.Proposal) + " is new. " + summary
	}
	if p.Mention != nil {
		summary = strings.TrimSpace(summary + " " + p.Mention(ctx, store, it.Question))
	}
	return Proposed{Outcome: out, Queued: true, Summary: summary}, nil
}

// proposal checks a suggestion. Its text becomes one visible line, so that the
// person who accepts it has seen all of it.
func (p *Project) proposal(s Suggestion) (*canon.Item, error) {
	rule, err := p.check(canon.Rule, canon.Entry{Text: strings.Join(strings.Fields(s.Text), " "), Globs: s.Globs, Check: canon.Check(s.Fields.Check), Options: s.Fields.Options})
	if err != nil {
		return nil, err
	}
	text := agenttext.Visible(rule.Text)
	if text == "" {
		return nil, refusef("the rule is empty")
	}
	for f, value := range rule.Fields().Values() {
		unseen := func(r rune) bool { return !unicode.IsPrint(r) && (f.Role != field.Example || r != '\n' && r != '\t') }
		if strings.ContainsFunc(value, unseen) {
			return nil, refusef(`the %s holds a character that the person could not see; in a pattern, write it as an escape, such as \t or \x{200b}`, f.Key)
		}
	}
	proposal := canon.Proposal{Globs: rule.Globs, Check: rule.Check, Options: rule.Options}
	for _, e := range s.Evidence {
		if quote := strings.TrimSpace(plain.Text(secret.Mask(e.Quote))); quote != "" {
			proposal.Evidence = append(proposal.Evidence, canon.Evidence{Quote: plain.Clip(quote, maxQuoteChars), Source: plain.Clip(plain.Line(e.Source), 200)})
		}
	}
	if n := len(proposal.Evidence); n > maxEvidence {
		return nil, refusef("the proposal has %d quotes, and the limit is %d", n, maxEvidence)
	}
	return canon.NewProposal(text, proposal), nil
}

// precedent returns what makes a proposal needless, if anything does. The caller holds the lock.
func (p *Project) precedent(it *canon.Item) (*Proposed, error) {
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
				*it = *canon.NewProposal(rule.Text, canon.Proposal{Globs: rule.Globs, Evidence: it.Proposal.Evidence, Check: canon.Check(gains.Check), Options: gains.Options, For: rule.Ref()})
				if !rulebook.Says(canon.Entry{Text: rule.Text}, text) { // the person reworded it
					return p.precedent(it)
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
			Summary: "Already proposed as " + id + ", for " + scopeWords(held) + ". " + agenttext.Unbinding(id)}, nil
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

func scopeWords(globs []string) string { return cmp.Or(agenttext.Globs(globs), "every file") }
