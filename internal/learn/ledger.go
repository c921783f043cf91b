package learn

import (
	"cmp"
	"path/filepath"
	"time"
)

// A ledger records when each rule and profile line went live, how often its correction was given, and
// what stet last wrote in the profile. Unlike the state, it cannot be rebuilt.
type ledger struct {
	Records map[string]*record     // by a category's key, or a project's root and a proposal's id
	Written map[string]profileLine // by a category's key
	Dropped []profileLine          // lines that the person changed or deleted
	// Covered holds, by a project's root, the keys of the wishes that its rules cover.
	Covered map[string][]string

	path    string
	lost    bool      // there was no ledger to read
	current []*record // the records of this project's rules
}

// A record is the counts for one rule or profile line.
type record struct {
	Lift
	Counted string    // the stamp of what was counted
	From    time.Time // when the wording before this one went live
	Retry   *draft    // what to propose, if the correction still recurs

	// For a line of the profile: the wording that is being tried, and whether one has been.
	Trial string
	Tried bool
}

func (r *run) loadLedger() *ledger {
	path := filepath.Join(r.dir, "ledger.json")
	loaded := &ledger{path: path}
	if !r.load(path, loaded) || loaded.Records == nil || loaded.Written == nil {
		return &ledger{path: path, lost: true, Records: map[string]*record{}, Written: map[string]profileLine{}}
	}
	return loaded
}

func (b *ledger) record(key string) *record {
	b.Records[key] = cmp.Or(b.Records[key], new(record))
	return b.Records[key]
}

// retries returns the drafts for this project's rules whose corrections still recur.
func (b *ledger) retries() (drafts []draft) {
	for _, rec := range b.current {
		if rec.Retry != nil {
			rec.Retry.retry = true
			drafts = append(drafts, *rec.Retry)
		}
	}
	return drafts
}
