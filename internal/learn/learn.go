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
	Wishes     []Wish     `json:"wishes"` // the repeated ones, most frequent first
	Categories []Category `json:"categories"`
	Proposals  []Proposal `json:"proposals"`
	Lift       []Lift     `json:"lift"`
	Profile    string     `json:"profile"`  // the path of HUMAN.md, if there is one
	Neural     bool       `json:"neural"`   // a sentence model did the ranking
	Embedded   int        `json:"embedded"` // sentences that it had not seen before

	Total    int   `json:"-"` // how many moments there are
	Here     int   `json:"-"` // how many of those are from this project
	BrainErr error `json:"-"` // why the Brain failed; the rest was done without it
}

// A Moment is a turn, with how likely it is to state a standing preference.
type Moment struct {
	UUID  string  `json:"uuid"`
	Score float64 `json:"score"`
	File  string  `json:"file"`
}

// ownHistory is the directory of what was learned without [Options.From].
const ownHistory = "own"

// A run is one call of [Run].
type run struct {
	Options
	dir   string // holds all that is learned
	state *state
	stamp string                         // of the store of moments
	turns func() ([]history.Turn, error) // loaded only if something is new

	ranking func() (sift.Ranking, error) // computed only if something is new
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
	r.stamp = store.Stamp()
	r.turns = sync.OnceValues(store.Turns)
	r.state = r.loadState(source)
	if r.ModelDir != "" {
		r.vectors = &vectorCache{ctx: ctx, run: r, path: filepath.Join(source, "vectors.bin")}
	}
	r.ranking = sync.OnceValues(r.rank)

	if err := r.categorize(ctx); err != nil {
		return nil, err
	}
	here, err := r.findWishes(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{Moments: []Moment{}, Total: r.state.Total, Here: here.Turns, Neural: r.vectors != nil}
	result.BrainErr = r.askBrain(ctx, here)
	if ctx.Err() != nil {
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
	unlock, err = safefile.Lock(ctx, filepath.Join(r.dir, "run.lock"))
	if errors.Is(err, safefile.ErrBusy) {
		r.Warn("another stet learn is running")
	}
	return unlock, err
}

// finish does what depends on the person's verdicts and edits, which change without the history.
func (r *run) finish(ctx context.Context, here *findings, result *Result) error {
	ledger := r.loadLedger()
	existing, err := readExisting(r.Project)
	if err != nil {
		return err
	}
	if result.Lift, err = r.measure(ledger, existing); err != nil {
		return err
	}
	if result.Proposals, err = r.propose(ctx, append(ledger.retries(), here.drafts()...), existing); err != nil {
		return err
	}
	result.Categories = r.state.shown()
	result.Wishes = r.coverWishes(ledger, existing)
	if result.Profile, err = r.writeProfile(ctx, ledger); err != nil {
		return err
	}
	if err := r.save(ledger.path, ledger); err != nil {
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
const rankerVersion = "3"

// rankerStamp identifies what ranks the sentences, so that a change causes a new ranking.
func (r *run) rankerStamp() string {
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

// excerpt returns the start of a turn, on one line, as it is quoted or sent.
func excerpt(text string) string { return plain.Clip(plain.Line(plain.Clip(text, 2000)), 400) }
