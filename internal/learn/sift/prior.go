package sift

// cueOdds are log odds for English wording, set by hand.
var cueOdds = [...]struct {
	cue    cue
	weight float64
}{
	{standing, 2.6}, {absolute, 0.4}, {habitual, 1.0}, {obligation, 0.9}, {liking, 1.5},
	{convention, 1.0}, {we, 0.4}, {negative, 1.4}, {contrast, 0.7}, {reason, 0.4},
	{quality, 0.6}, {process, 0.4}, {record, 1.1}, {memory, 1.5}, {repeated, 1.0},
	{oneOff, -1.2}, {symptom, -0.7}, {hedge, -0.3},
}

// priorOdds scores a sentence by its cues. The fitted models add to half of this.
func priorOdds(s sentence, r signals) float64 {
	x := 0.3*float64(min(r.generic, 3)) - 0.15*float64(min(r.specific, 4))
	for _, w := range cueOdds {
		if r.cues.has(w.cue) {
			x += w.weight
		}
	}
	if r.alwaysOrNever {
		x += 2
	}
	if r.imperative {
		x += 0.3
	}
	if s.question && !r.requests {
		x -= 0.5
	}
	if len(s.words) < 6 && r.cues.has(approval) {
		x -= 0.7
	}
	return x - 0.02*float64(max(len(s.words)-30, 0))
}
