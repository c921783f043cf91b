package learn

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"stet/canon"
	"stet/internal/learn/cluster"
	"stet/internal/learn/history"
	"stet/internal/learn/sift"
	"stet/internal/rulebook"
)

// measure returns the lift of each accepted proposal, and of each correction in a loaded profile.
func (r *run) measure(ledger *ledger, existing existingRules) ([]Lift, error) {
	lifts := []Lift{}
	for _, it := range existing.settled {
		i := slices.IndexFunc(existing.rules, func(rule canon.Entry) bool { return rule.ID == it.RuleID })
		if i < 0 || len(it.Proposal.Evidence) == 0 {
			continue
		}
		rec := ledger.record(r.Project.Root() + " " + it.ID)
		if err := r.measureRule(rec, it, existing.rules[i], ledger.current); err != nil {
			return nil, err
		}
		lifts = append(lifts, rec.Lift)
		ledger.current = append(ledger.current, rec)
	}
	loaded := LoadedSince()
	for _, c := range r.state.ranked() {
		line, live := ledger.Written[c.Key]
		if !live || !c.Correcting || loaded.IsZero() {
			continue
		}
		rec := ledger.record(c.Key)
		if rec.Since.Before(loaded) {
			rec.Since = slices.MaxFunc([]time.Time{loaded, line.At}, time.Time.Compare)
			rec.From = time.Time{}
		}
		if err := r.measureLine(rec, c); err != nil {
			return nil, err
		}
		lifts = append(lifts, rec.Lift)
	}
	return lifts, nil
}

// measureRule counts for an accepted proposal. After a rewording, it compares the time under the new
// words with the time under the old.
func (r *run) measureRule(rec *record, it *canon.Item, rule canon.Entry, earlier []*record) error {
	stamp := r.stamp + it.DecidedAt + rule.Revision()
	rec.Rule = rule.Ref()
	if rec.Counted == stamp {
		return nil
	}
	turns, err := r.inProject()
	if err != nil {
		return err
	}
	rec.Text = rule.Text
	rec.Counted = stamp
	rec.Advice = ""
	rec.Retry = nil
	rec.Since, _ = time.Parse(time.RFC3339, it.DecidedAt)
	isRetry := false
	for _, first := range earlier {
		if first.Retry != nil && first.Retry.Text == it.Question {
			rec.From, isRetry = first.Since, true
		}
	}
	asProposed, asWorded := sift.NewMatcher(it.Question), sift.NewMatcher(rule.Text)
	again := rec.count(turns, rec.From, func(t history.Turn) bool { return asProposed(t) || asWorded(t) })
	switch {
	case rec.Verdict != Recurs:
	case (isRetry || !rec.From.IsZero()) && it.Proposal.For != "":
		rec.Advice = "the check has not helped either; to drop it: stet rule edit " + rec.Rule + " --forbid ''"
	case isRetry || !rec.From.IsZero():
		rec.Advice = "this wording has not helped either; to drop it: stet rule remove " + rec.Rule
	default:
		rec.Retry = r.retry(rule, again)
		if rec.Retry == nil {
			rec.Advice = "reword it, or give it a check: stet rule edit " + rec.Rule + " --forbid PATTERN"
		}
	}
	return nil
}

// bannedCode finds the code that a rule plainly forbids.
var bannedCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)\\b(?:never|don't|do not|no|not|avoid|instead of) (?:use |using |call |write |import )?(?:`([^`]+)`|(\\w+(?:[._]\\w+)+))")
})

// retry drafts a check if the rule names what it forbids, or else the person's latest wording.
func (r *run) retry(rule canon.Entry, again []history.Turn) *draft {
	all := make([]int, len(again))
	for i := range all {
		all[i] = i
	}
	if m := bannedCode().FindStringSubmatch(rule.Text); m != nil && !rule.Enforced() {
		d := draftOf(rule.Text, rule.Globs, again, all)
		d.Forbid = regexp.QuoteMeta(m[1] + m[2])
		return &d
	}
	for i := range slices.Backward(again) {
		for _, s := range sift.Sentences(again[i].Text) {
			if !rulebook.Says(rule, s.Text) && sift.Recurs(rule.Text, history.Turn{Text: s.Text}) {
				return new(draftOf(s.Text, rule.Globs, again, all))
			}
		}
	}
	return nil
}

// measureLine counts for a line of the profile. One that still recurs is tried
// once in firmer words, which stay only if the count supports them.
func (r *run) measureLine(rec *record, c *category) error {
	stamp := fmt.Sprint(r.stamp, rec.Since.UnixNano())
	rec.Text = cmp.Or(rec.Trial, c.Line, c.Name)
	if rec.Counted == stamp {
		return nil
	}
	turns, err := r.turns()
	if err != nil {
		return err
	}
	var known memberCache
	r.load(r.membersPath(), &known)
	index := slices.Index(r.state.Categories, c)
	rec.Counted = stamp
	rec.count(turns, rec.From, func(t history.Turn) bool {
		m, ok := known.Members[keyOf(t)]
		return ok && m.Category == index
	})
	switch {
	case rec.Verdict != Recurs:
	case rec.Trial != "":
		rec.Trial, rec.Advice = "", "firmer words did not help, so the first are back; a rule with a check would hold"
	case !rec.Tried:
		rec.Trial = "Check this before you finish, since I keep having to say it: “" + cluster.Sentence(c.Quotes[0]) + "”"
		rec.Tried = true
		rec.From = rec.Since
		rec.Since = time.Now()
		rec.Advice = "it is being tried in firmer words"
	}
	return nil
}
