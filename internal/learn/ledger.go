package learn

import (
	"cmp"
	"fmt"
	"path/filepath"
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

// A ledger is what went live and when, with its counts, and what stet last wrote in the profile.
type ledger struct {
	Records map[string]*record // by a category's key, or a project's root and a proposal's id
	Written map[string]written // by a category's key
	Dropped []written          // lines that the person changed or deleted
	// Covered holds, by a project's root, the keys of the wishes that its rules cover.
	Covered map[string][]string

	path    string
	lost    bool      // there was none to read
	current []*record // of this project's rules
}

type record struct {
	Lift
	Counted string    // the stamp of what was counted
	From    time.Time // when the wording before this one went live
	Retry   *draft    // for a rule that still recurs

	// For a line of the profile: the wording that is being tried, and whether one has been.
	Trial string
	Tried bool
}

func (r *run) loadLedger() *ledger {
	book := &ledger{path: filepath.Join(r.dir, "ledger.json")}
	if !r.load(book.path, book) || book.Records == nil || book.Written == nil {
		book = &ledger{path: book.path, lost: true, Records: map[string]*record{}, Written: map[string]written{}}
	}
	return book
}

func (b *ledger) record(key string) *record {
	b.Records[key] = cmp.Or(b.Records[key], new(record))
	return b.Records[key]
}

func (b *ledger) retries() (drafts []draft) {
	for _, rec := range b.current {
		if rec.Retry != nil {
			rec.Retry.retry = true
			drafts = append(drafts, *rec.Retry)
		}
	}
	return drafts
}

func (r *run) measure(book *ledger, past precedents) ([]Lift, error) {
	lifts := []Lift{}
	for _, it := range past.settled {
		i := slices.IndexFunc(past.rules, func(rule canon.Entry) bool { return rule.ID == it.RuleID })
		if i < 0 || len(it.Proposal.Evidence) == 0 {
			continue
		}
		rec := book.record(r.Project.Root() + " " + it.ID)
		if err := r.measureRule(rec, it, past.rules[i], book.current); err != nil {
			return nil, err
		}
		lifts, book.current = append(lifts, rec.Lift), append(book.current, rec)
	}
	loaded := LoadedSince()
	for _, c := range r.state.ranked() {
		line, live := book.Written[c.Key]
		if !live || !c.Correcting || loaded.IsZero() {
			continue
		}
		rec := book.record(c.Key)
		if rec.Since.Before(loaded) {
			rec.Since, rec.From = slices.MaxFunc([]time.Time{loaded, line.At}, time.Time.Compare), time.Time{}
		}
		if err := r.measureLine(rec, c); err != nil {
			return nil, err
		}
		lifts = append(lifts, rec.Lift)
	}
	return lifts, nil
}

// measureRule counts for an accepted proposal. One that retries an earlier one is held against that.
func (r *run) measureRule(rec *record, it *canon.Item, rule canon.Entry, earlier []*record) error {
	stamp := r.stamp + it.DecidedAt + rule.Revision()
	if rec.Rule = rule.Ref(); rec.Counted == stamp {
		return nil
	}
	turns, err := r.inProject()
	if err != nil {
		return err
	}
	rec.Text, rec.Counted, rec.Advice, rec.Retry = rule.Text, stamp, "", nil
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
		if rec.Retry = r.retry(rule, again); rec.Retry == nil {
			rec.Advice = "reword it, or give it a check: stet rule edit " + rec.Rule + " --forbid PATTERN"
		}
	}
	return nil
}

// banned finds the code that a rule plainly forbids.
var banned = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)\\b(?:never|don't|do not|no|not|avoid|instead of) (?:use |using |call |write |import )?(?:`([^`]+)`|(\\w+(?:[._]\\w+)+))")
})

// retry drafts a check if the rule names what it forbids, or else the person's latest wording.
func (r *run) retry(rule canon.Entry, again []history.Turn) *draft {
	all := make([]int, len(again))
	for i := range all {
		all[i] = i
	}
	if m := banned().FindStringSubmatch(rule.Text); m != nil && !rule.Enforced() {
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
	if rec.Text = cmp.Or(rec.Trial, c.Line, c.Name); rec.Counted == stamp {
		return nil
	}
	turns, err := r.turns()
	if err != nil {
		return err
	}
	var known placed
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
		rec.Tried, rec.From, rec.Since, rec.Advice = true, rec.Since, time.Now(), "it is being tried in firmer words"
	}
	return nil
}
