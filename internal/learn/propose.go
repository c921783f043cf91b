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

// precedents are what the person has been offered or has decided in this project.
type precedents struct {
	rules            []canon.Entry
	waiting, settled []*canon.Item
}

func (r *run) precedents() (past precedents, err error) {
	store, missing := r.Project.Store()
	if missing != nil {
		return past, nil
	}
	list, errRules := rulebook.Open(store).All()
	waiting, _, errWaiting := store.Items(canon.Pending)
	decided, _, errDecided := store.Items(canon.Decided)
	discarded, _, errDiscarded := store.Items(canon.Discarded)
	question := func(it *canon.Item) bool { return it.Proposal == nil }
	past = precedents{list.Entries, slices.DeleteFunc(waiting, question), slices.DeleteFunc(append(decided, discarded...), question)}
	return past, errors.Join(errRules, errWaiting, errDecided, errDiscarded)
}

// alike is wider than being the same rule: it spares the person a draft that is only close to one.
func alike(a, b string) bool {
	return rulebook.Says(canon.Entry{Text: a}, b) || !opposed(a, b) &&
		(english.Overlap(a, b) >= 0.6 || sift.Recurs(a, history.Turn{Text: b}) || sift.Recurs(b, history.Turn{Text: a}))
}

func opposed(a, b string) bool {
	return english.Opposite(a, b) || takenBack(a, []history.Turn{{Text: b, At: time.Now()}})
}

// covers reports whether the person has seen a draft before, in whatever words.
func (past precedents) covers(d draft) bool {
	return !d.retry && slices.ContainsFunc(past.rules, func(rule canon.Entry) bool { return alike(rule.Text, d.Text) }) ||
		slices.ContainsFunc(slices.Concat(past.waiting, past.settled), func(it *canon.Item) bool {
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
	past, err := r.precedents()
	for _, it := range past.waiting {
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
func (r *run) propose(ctx context.Context, drafts []draft, past precedents) ([]Proposal, error) {
	proposals := []Proposal{}
	for _, it := range past.waiting {
		if len(it.Proposal.Evidence) > 0 { // an agent's has none
			proposals = append(proposals, proposalOf(it))
		}
	}
	left := 0
	for _, d := range drafts {
		if past.covers(d) {
			continue
		} else if i := slices.IndexFunc(past.rules, func(rule canon.Entry) bool { return opposed(rule.Text, d.Text) }); i >= 0 && !d.retry {
			r.Warn("you once said “" + d.Text + "”, which goes against rule " + past.rules[i].Ref() + ", so it was not proposed")
			continue
		} else if len(proposals) >= maxProposals {
			left++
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
			if it.ID = queued.Outcome.ID; !queued.Queued {
				continue
			}
		}
		p := proposalOf(it)
		p.New, past.waiting = true, append(past.waiting, it)
		proposals = append(proposals, p)
	}
	if left > 0 {
		r.Warn(plain.Count(left, "more draft") + " will be proposed once you have settled these")
	}
	return proposals, nil
}
