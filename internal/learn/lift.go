package learn

import (
	"math"
	"time"

	"stet/internal/learn/history"
)

// What the counts say of a line or a rule.
const (
	Helped     = "helped"
	Recurs     = "still recurs"
	TooLittle  = "too little data"
	enoughHits = 3
)

// A Tally is how often a correction was given, in how many turns.
type Tally struct {
	Hits  int `json:"hits"`
	Turns int `json:"turns"`
}

// A Lift compares how often a correction was given before and after its line or rule went live.
type Lift struct {
	Text    string    `json:"text"`
	Rule    string    `json:"rule,omitempty"` // its number; none for a line of the profile
	Since   time.Time `json:"since"`
	Before  Tally     `json:"before"`
	After   Tally     `json:"after"`
	Verdict string    `json:"verdict"`
	Advice  string    `json:"advice,omitempty"`
}

// count tallies the turns from one time on, around l.Since. It returns the hits after it.
func (l *Lift) count(turns []history.Turn, from time.Time, recurs func(history.Turn) bool) (after []history.Turn) {
	l.Before, l.After = Tally{}, Tally{}
	for _, t := range turns {
		if t.At.IsZero() || t.At.Before(from) {
			continue
		}
		side := &l.Before
		if t.At.After(l.Since) {
			side = &l.After
		}
		side.Turns++
		if !recurs(t) {
			continue
		}
		side.Hits++
		if side == &l.After {
			after = append(after, t)
		}
	}
	l.Verdict = verdict(l.Before, l.After)
	return after
}

// verdict says that a change helped only if chance would give so few hits after it less than one time in twenty.
func verdict(before, after Tally) string {
	switch n := before.Hits + after.Hits; {
	case before.Hits >= enoughHits && after.Turns > 0 && atMost(after.Hits, n, float64(after.Turns)/float64(before.Turns+after.Turns)) < 0.05:
		return Helped
	case after.Hits >= enoughHits:
		return Recurs
	}
	return TooLittle
}

// atMost returns the chance of up to k successes in n trials.
func atMost(k, n int, p float64) (chance float64) {
	logFactorial := func(n int) float64 { v, _ := math.Lgamma(float64(n + 1)); return v }
	for i := range k + 1 {
		chance += math.Exp(logFactorial(n) - logFactorial(i) - logFactorial(n-i) + float64(i)*math.Log(p) + float64(n-i)*math.Log1p(-p))
	}
	return chance
}
