package ops

import (
	"cmp"
	"context"
	"os"
	"strings"
	"unicode"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/english"
	"stet/internal/field"
	"stet/internal/plain"
	"stet/internal/question"
	"stet/internal/quotes"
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
	Quote    string // the person's words that it rests on, as the proposer gives them
	User     bool   // offer it as a personal rule
	Unworded bool   // it is for the person to word, so it may be weak as it stands
}

// Proposed is what became of a suggestion.
type Proposed struct {
	// Outcome is that of the new proposal, or of the earlier one that stands
	// for it. For a rule that no proposal made, it has no id.
	Outcome canon.Outcome
	Queued  bool   // it is new
	Summary string // for the proposer
	// Quote is what the person really typed, if the suggestion's quote was verified and its proposal waits.
	Quote *quotes.Quote
}

// Propose queues a suggested rule, which binds nobody until the person accepts
// it. It queues nothing that is a rule already, is waiting, or was rejected.
//
// With a quote that the person really typed, later sessions get those words meanwhile.
func (p *Project) Propose(ctx context.Context, s Suggestion) (Proposed, error) {
	if strings.TrimSpace(s.Quote) == "" {
		return p.propose(ctx, s)
	}
	q, unverified := p.verifyQuote(s.Quote)
	if unverified != nil {
		proposed, err := p.propose(ctx, s)
		proposed.Summary += " The quote was not verified, so no later session is sent it: " + unverified.Error() + "."
		return proposed, err
	}
	s.Evidence = append(s.Evidence, evidenceOf(q))
	it, err := p.proposal(s)
	if err != nil {
		return Proposed{}, err
	}
	var again string // what the agent is told if the quote restates a rule
	if rule := p.restated(it, q); rule != nil {
		again = "The person is told: " + agenttext.Enclosed(p.reportSaidAgain(*rule, it, q))
		if rule.Fields().Gains(s.Fields).Empty() {
			out := canon.Outcome{Status: canon.Decided, Verdict: "already a rule", Rule: rule.Text, Proposal: true}
			return Proposed{Outcome: out, Summary: "Nothing was queued: this is a rule already, so follow it.\n" + agenttext.WholeRule(*rule) + "\n" + again}, nil
		}
		s.Text, s.Globs = rule.Text, rule.Globs // only the new fields are proposed
	}
	proposed, err := p.propose(ctx, s)
	if err != nil {
		return Proposed{}, err
	}
	waits := proposed.Outcome.Status == canon.Pending
	if waits {
		proposed.Quote = &q
	}
	if again != "" {
		proposed.Summary += "\n" + again
	} else if waits {
		proposed.Summary += "\n" + p.keepQuote(proposed.Outcome.ID, q)
	}
	return proposed, nil
}

func (p *Project) propose(ctx context.Context, s Suggestion) (Proposed, error) {
	it, err := p.proposal(s)
	if err != nil {
		return Proposed{}, err
	}
	store, err := p.EnsureQueue(ctx)
	if err != nil {
		return Proposed{}, err
	}
	var earlier *Proposed
	err = store.Update(ctx, func(tx *canon.Tx) (err error) {
		if earlier, err = p.findRepeat(it); earlier != nil || err != nil {
			return err
		}
		dir, err := store.Stage()
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }() // unless it was moved into the queue
		it.ID = freeID(store, question.Slug(it.Question))
		quotes.Drop(store.StateDir(), it.ID) // of a discarded proposal that had this id
		return tx.Enqueue(it, dir)
	})
	if err != nil {
		return Proposed{}, err
	} else if earlier != nil {
		return *earlier, nil
	}
	if why := english.WeakRule(it.Question); why != "" && !s.Unworded {
		p.warnf("the proposal is queued, but it would make a weak rule: %s", why)
	}
	p.warnUnmatched(ctx, it.Scope(), "it is proposed all the same")
	out := canon.Outcome{ID: it.ID, Status: canon.Pending, Proposal: true}
	summary := "Proposed " + it.ID + ", for " + scopeWords(it.Scope()) + ". " + agenttext.WhileProposed(it.ID, p.Typing())
	if ref := it.Proposal.For; ref != "" {
		summary = "Rule " + ref + " says this already, so only " + NewPart(it.Proposal) + " is new. " + summary
	}
	if unattended() {
		summary += passOnProposal
	}
	if p.NotifyProposal != nil {
		summary = strings.TrimSpace(summary + " " + p.NotifyProposal(ctx, store, it))
	}
	return Proposed{Outcome: out, Queued: true, Summary: summary}, nil
}

// proposal checks a suggestion. Its text becomes one visible line, so that the
// person who accepts it has seen all of it.
func (p *Project) proposal(s Suggestion) (*canon.Item, error) {
	rule, err := p.validate(canon.Rule, canon.Entry{Text: strings.Join(strings.Fields(s.Text), " "), Globs: s.Globs, Check: canon.Check(s.Fields.Check), Options: s.Fields.Options})
	if err != nil {
		return nil, err
	}
	text := secret.Mask(agenttext.Visible(rule.Text)) // its id is made of it
	if text == "" {
		return nil, refusef("the rule is empty")
	}
	p.warnCommandLike(rule)
	for f, value := range rule.Fields().Values() {
		unseen := func(r rune) bool { return !unicode.IsPrint(r) && (f.Role != field.Example || r != '\n' && r != '\t') }
		if strings.ContainsFunc(value, unseen) {
			return nil, refusef(`the %s holds a character that the person could not see; in a pattern, write it as an escape, such as \t or \x{200b}`, f.Key)
		}
	}
	proposal := canon.Proposal{Globs: rule.Globs, Check: rule.Check, Options: rule.Options, User: s.User}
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

func scopeWords(globs []string) string { return cmp.Or(agenttext.Globs(globs), "every file") }
