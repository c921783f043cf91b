// Package learn turns a person's past conversations into a private profile and
// a few proposed rules, each backed by their own words.
//
// Start with [Run]. It never makes a rule, counts by arithmetic alone, and sends
// nothing to a model unless it is told which.
package learn

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"stet/internal/brain"
	"stet/internal/learn/history"
	"stet/internal/learn/moments"
	"stet/internal/learn/sift"
	"stet/internal/ops"
	"stet/internal/plain"
	"stet/internal/profile"
	"stet/internal/safefile"
	"stet/internal/session"
)

// Options say what a run reads and may do.
type Options struct {
	From    string       // a history to read in place of the assistants' own
	Project *ops.Project // whose rules to propose
	Queue   bool         // put the proposals in that project's queue
	DryRun  bool         // write nothing, and send nothing
	Rebuild bool         // find the categories afresh
	Scores  bool         // list every moment in the result
	// ModelDir is the folder of a sentence model to rank with, if there is one.
	ModelDir string

	// Consent is shown what a model would be sent, and returns the one that may have it, or nil.
	Consent  func(prompt string) *brain.Brain
	Progress func(step string, done, total int)
	Warn     func(string)
}

// A Result is what a run found. Its JSON is that of "stet learn --json".
type Result struct {
	Moments    []Moment   `json:"moments"`
	Wishes     []Wish     `json:"wishes"` // that were repeated, most often first
	Categories []Category `json:"categories"`
	Proposals  []Proposal `json:"proposals"`
	Lift       []Lift     `json:"lift"`
	Profile    string     `json:"profile"`  // the path of HUMAN.md, if there is one
	Neural     bool       `json:"neural"`   // a sentence model did the ranking
	Embedded   int        `json:"embedded"` // sentences that it had not seen before

	Total    int   `json:"-"` // moments
	Here     int   `json:"-"` // of those, in this project
	BrainErr error `json:"-"` // the rest was done without it
}

// A Moment is a turn, with how likely it is to state a standing preference.
type Moment struct {
	UUID  string  `json:"uuid"`
	Score float64 `json:"score"`
	File  string  `json:"file"`
}

// ownHistory is the directory of what was learned without [Options.From].
const ownHistory = "own"

type run struct {
	Options
	dir   string // of all that is learned
	state *state
	stamp string
	turns func() ([]history.Turn, error) // loaded only if something is new

	ranking func() (sift.Ranking, error) // of those turns, likewise
	vectors *vectorCache                 // nil with no sentence model
}

// Run reads what is new in the history, and brings the categories, the
// proposals, the ledger and the profile up to date.
func Run(ctx context.Context, opts Options) (*Result, error) {
	home, err := profile.Dir()
	if err != nil {
		return nil, err
	}
	r := &run{Options: opts, dir: filepath.Join(home, "learned")}
	source := filepath.Join(r.dir, ownHistory)
	if r.From != "" {
		if r.From, err = filepath.Abs(r.From); err != nil {
			return nil, err
		}
		source = filepath.Join(r.dir, "from-"+session.Digest(r.From))
	}
	if !r.DryRun {
		unlock, err := r.lock(ctx)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	store, err := moments.Open(ctx, filepath.Join(source, "moments"), r.From, moments.Options{
		ReadOnly: r.DryRun, Warn: r.Warn, Progress: func(done, total int) { r.Progress("reading history", done, total) },
	})
	if err != nil {
		return nil, err
	}
	r.stamp, r.turns, r.state = store.Stamp(), sync.OnceValues(store.Turns), r.loadState(source)
	if r.ModelDir != "" {
		r.vectors = &vectorCache{ctx: ctx, run: r, path: filepath.Join(source, "vectors.bin")}
	}
	r.ranking = sync.OnceValues(r.rank)

	if err := r.categorize(ctx); err != nil {
		return nil, err
	}
	here, err := r.sift(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{Moments: []Moment{}, Total: r.state.Total, Here: here.Turns, Neural: r.vectors != nil}
	if result.BrainErr = r.consult(ctx, here); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err := r.save(r.state.path, r.state); err != nil {
		return nil, err
	}
	return result, r.finish(ctx, here, result)
}

func (r *run) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return nil, err
	}
	if unlock, err = safefile.Lock(ctx, filepath.Join(r.dir, "run.lock")); errors.Is(err, safefile.ErrBusy) {
		r.Warn("another stet learn is running")
	}
	return unlock, err
}

// finish does what depends on the person's verdicts and edits, which change without the history.
func (r *run) finish(ctx context.Context, here *findings, result *Result) error {
	book := r.loadLedger()
	past, err := r.precedents()
	if err != nil {
		return err
	}
	if result.Lift, err = r.measure(book, past); err != nil {
		return err
	}
	if result.Proposals, err = r.propose(ctx, append(book.retries(), here.drafts()...), past); err != nil {
		return err
	}
	result.Categories, result.Wishes = r.state.shown(), r.coverWishes(book, past)
	if result.Profile, err = r.writeProfile(ctx, book); err != nil {
		return err
	}
	if err := r.save(book.path, book); err != nil {
		return err
	}
	if r.Scores {
		ranking, err := r.ranking()
		if err != nil {
			return err
		}
		turns, _ := r.turns() // they have been ranked
		for i, t := range turns {
			result.Moments = append(result.Moments, Moment{t.ID, ranking.Scores[i], t.Session})
		}
	}
	if r.vectors != nil {
		result.Embedded = r.vectors.embedded
	}
	return nil
}

// rankerVersion changes with the features, the weights or what is kept of a ranking, so that a history is ranked again.
const rankerVersion = "2"

// ranker names what ranks the sentences.
func (r *run) ranker() string {
	if r.vectors == nil {
		return " by words " + rankerVersion
	}
	return " by vectors " + rankerVersion + " " + modelStamp(r.ModelDir)
}

func (r *run) rank() (sift.Ranking, error) {
	turns, err := r.turns()
	if err != nil {
		return sift.Ranking{}, err
	}
	isHere, _ := r.typedHere(turns)
	opts := sift.RankOptions{Favoured: func(turn int) bool { return isHere[turn] }}
	if r.vectors != nil {
		opts.Encoder = r.vectors
	}
	return sift.Rank(turns, opts)
}

// keyOf names a turn from run to run.
func keyOf(t history.Turn) string {
	return session.Digest(filepath.Base(t.Session) + t.ID + string(t.Channel))
}

// excerpt returns as much of a turn as is quoted or sent. It is a piece of the turn, apart from its line ends.
func excerpt(text string) string { return plain.Clip(plain.Line(plain.Clip(text, 2000)), 400) }
