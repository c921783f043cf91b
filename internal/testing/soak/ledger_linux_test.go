package soak

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"stet/canon"
)

// A ledger holds what stet has acknowledged, and so must still have.
type ledger struct {
	mu        sync.Mutex
	words     int
	entries   map[entry]bool
	questions []*question
	claims    []*question // those that are certainly open
}

type entry struct {
	kind      canon.Kind
	dir, text string
}

type question struct {
	id, dir, path string
	heard         chan struct{} // closed once the asker has its verdict

	// These are guarded by the ledger.
	spell   int // changes when it is opened, and before it is decided
	verdict canon.Outcome
	given   time.Time
}

func (q *question) wasHeard() bool {
	select {
	case <-q.heard:
		return true
	default:
		return false
	}
}

func (l *ledger) lock() (unlock func()) {
	l.mu.Lock()
	return l.mu.Unlock
}

// word returns a word that nobody has used, and that is part of no other.
func (l *ledger) word() string {
	defer l.lock()()
	l.words++
	return fmt.Sprintf("w%dx", l.words)
}

// replace records an edit or, with one text empty, an addition or a removal.
func (l *ledger) replace(kind canon.Kind, dir, old, text string) {
	defer l.lock()()
	if l.entries == nil {
		l.entries = map[entry]bool{}
	}
	delete(l.entries, entry{kind, dir, old})
	if text != "" {
		l.entries[entry{kind, dir, text}] = true
	}
}

func (l *ledger) open(q *question) {
	defer l.lock()()
	if q.spell == 0 {
		l.questions = append(l.questions, q)
	}
	q.spell++
	q.verdict, l.claims = canon.Outcome{ID: q.id, Status: canon.Pending}, append(l.claims, q)
}

func (l *ledger) deciding(q *question, verdict canon.Outcome) {
	defer l.lock()()
	q.spell++
	q.verdict, q.given = verdict, time.Now()
	l.claims = slices.DeleteFunc(l.claims, func(other *question) bool { return other == q })
}

func (l *ledger) anyOpen(roll int) (q *question, spell int) {
	defer l.lock()()
	if len(l.claims) == 0 {
		return nil, 0
	}
	q = l.claims[roll%len(l.claims)]
	return q, q.spell
}

func (l *ledger) stillOpen(q *question, spell int) bool {
	defer l.lock()()
	return q.spell == spell
}

func (l *ledger) verdictOn(q *question) (canon.Outcome, time.Time) {
	defer l.lock()()
	return q.verdict, q.given
}

func (l *ledger) summary() string {
	kinds := map[canon.Kind]int{}
	for e := range l.entries {
		kinds[e.kind]++
	}
	return fmt.Sprintf("accounted for %d notes, %d rules, %d verdicts and %d open questions",
		kinds[canon.Note], kinds[canon.Rule], len(l.questions)-len(l.claims), len(l.claims))
}

// audit compares the ledger with the files, once everyone has stopped.
func (s *soak) audit() (lost, duplicated int) {
	missing := maps.Clone(s.ledger.entries)
	for _, dir := range s.checkouts {
		store, err := canon.Open(dir)
		s.must(err)
		for _, kind := range []canon.Kind{canon.Rule, canon.Note} {
			list, err := store.Entries(kind)
			s.must(err)
			for _, e := range list.Entries {
				if !missing[entry{kind, dir, e.Text}] {
					duplicated++
					s.Errorf("%s has a %s too many: %s", dir, kind, e.Text)
				}
				delete(missing, entry{kind, dir, e.Text})
			}
		}
		s.wantHealthy(dir)
	}
	for e := range missing {
		lost++
		s.Errorf("%s has lost a %s: %s", e.dir, e.kind, e.text)
	}

	store, err := canon.Open(s.checkouts[0])
	s.must(err)
	for _, q := range s.ledger.questions {
		got, err := store.Outcome(q.id)
		got.Revealed = ""
		if err != nil || got != q.verdict {
			lost++
			s.Errorf("the queue has %+v (%v), want %+v", got, err, q.verdict)
		}
	}
	items, _ := filepath.Glob(filepath.Join(store.StateDir(), "*", "*", "item.json"))
	if extra := len(items) - len(s.ledger.questions); extra > 0 {
		duplicated += extra
		s.Errorf("the queue has %d questions too many", extra)
	}
	return lost, duplicated
}

func (s *soak) wantHealthy(dir string) {
	out, failure := s.output(s.command(dir, "stet", "doctor", "--json"))
	var report struct {
		Problems []struct{ Kind, Message string }
	}
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		s.Errorf("doctor: %v, %v", err, failure)
	}
	for _, p := range report.Problems {
		// The simulation causes these itself: it writes many similar entries about files that it never makes.
		if !slices.Contains([]string{"over-budget", "near-duplicate", "unmatched-scope"}, p.Kind) {
			s.Errorf("doctor finds in %s: %s: %s", dir, p.Kind, p.Message)
		}
	}
	s.must(filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && (strings.HasSuffix(path, ".stet-tmp") || strings.HasSuffix(path, ".lock") && d.Name() != "write.lock" && !strings.Contains(path, "/sessions/")) {
			s.Errorf("%s is left behind", path)
		}
		return err
	}))
}
