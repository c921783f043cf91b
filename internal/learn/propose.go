package learn

import (
	"context"
	"errors"
	"slices"
	"time"

	"stet/canon"
	"stet/internal/english"
	"stet/internal/field"
	"stet/internal/learn/history"
	"stet/internal/learn/sift"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

// maxProposals is how many may wait for the person at one time.
const maxProposals = 5

// A Proposal is a suggested rule, with the person's words that support it.
type Proposal struct {
	ID       string   `json:"id,omitempty"` // once it is queued
	Text     string   `json:"text"`
	Globs    []string `json:"globs"`
	Evidence []string `json:"evidence"`
	Forbid   string   `json:"forbid,omitempty"`
	field.Options
	User bool `json:"user,omitempty"` // it is offered for all the person's repositories
	New  bool `json:"new"`            // it was not waiting before this run
}

// existingRules holds a project's rules, and the proposals that wait or were settled there.
type existingRules struct {
	rules            []canon.Entry
	waiting, settled []*canon.Item
}

// readExisting returns nothing for a project that has no .stet yet.
func readExisting(p *ops.Project) (existing existingRules, err error) {
	store, missing := p.Store()
	if missing != nil {
		return existing, nil
	}
	list, errRules := rulebook.Open(store).All()
	waiting, _, errWaiting := store.Items(canon.Pending)
	decided, _, errDecided := store.Items(canon.Decided)
	discarded, _, errDiscarded := store.Items(canon.Discarded)
	isQuestion := func(it *canon.Item) bool { return it.Proposal == nil }
	existing = existingRules{list.Entries, slices.DeleteFunc(waiting, isQuestion), slices.DeleteFunc(append(decided, discarded...), isQuestion)}
	return existing, errors.Join(errRules, errWaiting, errDecided, errDiscarded)
}

// alike reports whether two texts are the same rule or close to it. It is looser than [rulebook.Says],
// to spare the person near-duplicates.
func alike(a, b string) bool {
	return rulebook.Says(canon.Entry{Text: a}, b) || !opposed(a, b) &&
		(english.Overlap(a, b) >= 0.6 || sift.Recurs(a, history.Turn{Text: b}) || sift.Recurs(b, history.Turn{Text: a}))
}

func opposed(a, b string) bool {
	return english.Opposite(a, b) || takenBack(a, []history.Turn{{Text: b, At: time.Now()}})
}

// covers reports whether the person has seen a draft before, in whatever words.
func (existing existingRules) covers(d draft) bool {
	return !d.retry && slices.ContainsFunc(existing.rules, func(rule canon.Entry) bool { return alike(rule.Text, d.Text) }) ||
		slices.ContainsFunc(slices.Concat(existing.waiting, existing.settled), func(it *canon.Item) bool {
			if d.retry {
				return rulebook.Says(canon.Entry{Text: it.Question}, d.Text) && it.Proposal.Check.Forbid == d.Forbid
			}
			// One turn can hold two instructions, so shared evidence needs some shared words too.
			return alike(it.Question, d.Text) || !opposed(it.Question, d.Text) && english.Overlap(it.Question, d.Text) >= 0.2 && slices.ContainsFunc(it.Proposal.Evidence, func(e canon.Evidence) bool {
				return slices.ContainsFunc(d.Quotes, func(q quote) bool { return q.Text == e.Quote })
			})
		})
}

func proposalOf(it *canon.Item) Proposal {
	p := Proposal{ID: it.ID, Text: it.Question, Globs: append([]string{}, it.Proposal.Globs...), Forbid: it.Proposal.Check.Forbid, Options: it.Proposal.Options, User: it.Proposal.User}
	for _, e := range it.Proposal.Evidence {
		p.Evidence = append(p.Evidence, e.Quote)
	}
	return p
}

// withdraw discards the waiting proposals that the person has since taken back.
func (r *run) withdraw(ctx context.Context, turns []history.Turn) error {
	existing, err := readExisting(r.Project)
	for _, it := range existing.waiting {
		if len(it.Proposal.Evidence) == 0 || !r.Queue || r.DryRun || !takenBack(it.Question, turns) {
			continue
		}
		if _, err := r.Project.UndoIf(ctx, it.ID, func(now *canon.Item) bool { return now != nil && now.DecidedAt == "" }); err != nil {
			return err
		}
		r.Warn("withdrew the proposal “" + it.Question + "”, since you later said otherwise")
	}
	return err
}

// propose returns the proposals that wait, after adding the best new drafts to them.
func (r *run) propose(ctx context.Context, drafts []draft, existing existingRules) ([]Proposal, error) {
	proposals := []Proposal{}
	for _, it := range existing.waiting {
		if len(it.Proposal.Evidence) > 0 { // an agent's proposal has no evidence
			proposals = append(proposals, proposalOf(it))
		}
	}
	postponed := 0
	for _, d := range drafts {
		if existing.covers(d) {
			continue
		}
		if i := slices.IndexFunc(existing.rules, func(rule canon.Entry) bool { return opposed(rule.Text, d.Text) }); i >= 0 && !d.retry {
			r.Warn("you once said “" + d.Text + "”, which goes against rule " + existing.rules[i].Ref() + ", so it was not proposed")
			continue
		}
		if len(proposals) >= maxProposals {
			postponed++
			continue
		}
		s := ops.Suggestion{Text: d.Text, Globs: d.Globs, Fields: field.Set{Check: field.Check{Forbid: d.Forbid}, Options: d.Steps}, User: d.User, Unworded: true}
		for _, q := range d.Quotes {
			s.Evidence = append(s.Evidence, canon.Evidence{Quote: q.Text, Source: q.Source})
		}
		it := canon.NewProposal(s.Text, canon.Proposal{Globs: s.Globs, Evidence: s.Evidence, Check: canon.Check(s.Fields.Check), Options: d.Steps, User: d.User})
		if r.Queue && !r.DryRun {
			queued, err := r.Project.Propose(ctx, s)
			if err != nil && !errors.Is(err, canon.ErrInvalid) {
				return nil, err
			} else if err != nil {
				r.Warn("a proposal was left out: " + err.Error())
			}
			it.ID = queued.Outcome.ID
			if !queued.Queued {
				continue
			}
		}
		p := proposalOf(it)
		p.New = true
		existing.waiting = append(existing.waiting, it)
		proposals = append(proposals, p)
	}
	if postponed > 0 {
		r.Warn(plain.Count(postponed, "more draft") + " will be proposed once you have settled these")
	}
	return proposals, nil
}
