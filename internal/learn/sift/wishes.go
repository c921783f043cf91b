package sift

import (
	"cmp"
	"math"
	"slices"

	"stet/internal/learn/history"
)

const (
	// Sentences are compared only if their odds are above comparedOdds: at most
	// maxCompared from the favoured turns, and as many from the others.
	maxCompared  = 800
	comparedOdds = -2

	sameVectors = 0.7 // the cosine from which two sentences say the same
	sameWords   = 0.6 // and the same for their words

	// A repeated sentence's log odds gain repeatWeight × ln(1 + the other conversations that have it).
	repeatWeight = 2
	// doubtfulGain caps that gain for a sentence that is probably no wish, since
	// a task stays a task however often it is given.
	doubtfulGain = 1
)

// A Wish is something that the person would like from now on, in their own words.
type Wish struct {
	Text          string       // its best-ranked sentence, word for word
	Occurrences   []Occurrence // oldest first, and one for each turn
	Conversations int
}

// An Occurrence is one time that a wish was stated.
type Occurrence struct {
	Turn int
	Text string
	Odds float64
}

// Turns returns where a wish was stated.
func (w Wish) Turns() []int {
	turns := make([]int, len(w.Occurrences))
	for i, s := range w.Occurrences {
		turns[i] = s.Turn
	}
	return turns
}

// A meaning is what sentences are compared by.
type meaning struct {
	vector []float32
	wants  wants
	topics []string // sorted
}

func meaningOf(s *scoredSentence) meaning {
	m := meaning{vector: s.vector, wants: ruleClaim(s.text).wants}
	for stem := range m.wants {
		chars := []rune(stem)
		if !slices.ContainsFunc(chars, isSyllable) {
			m.topics = append(m.topics, stem)
			continue
		}
		for i := 1; i < len(chars); i++ {
			m.topics = append(m.topics, string(chars[i-1:i+1]))
		}
	}
	slices.Sort(m.topics)
	m.topics = slices.Compact(m.topics)
	return m
}

// same reports whether two sentences say the same. It is false for opposites, although their vectors
// are close.
func (m meaning) same(other meaning) bool {
	shared := 0
	for a, b := m.topics, other.topics; len(a) > 0 && len(b) > 0; {
		switch order := cmp.Compare(a[0], b[0]); {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			shared++
			a = a[1:]
			b = b[1:]
		}
	}
	if float64(shared) <= sameWords*math.Sqrt(float64(len(m.topics)*len(other.topics))) && dot(m.vector, other.vector) < sameVectors {
		return false
	}
	// "Run the tests first" and "run the linter first" share a frame, and differ in the one word that matters.
	swapsAWord := shared > 0 && shared == len(m.topics)-1 && shared == len(other.topics)-1 && (m.vector == nil || dot(m.vector, other.vector) < 0.9)
	_, differ := m.wants.compare(other.wants)
	return differ == 0 && !swapsAWord
}

// groupWishes raises the odds of the sentences that other conversations repeat, and groups the likely
// ones into wishes.
func groupWishes(all []scoredSentence, turns []history.Turn, favoured func(int) bool) []Wish {
	compared := likeliest(all, favoured)
	meanings := make([]meaning, len(compared))
	for i, s := range compared {
		meanings[i] = meaningOf(s)
	}
	alike := make([][]int, len(compared))
	for i := range compared {
		for k := range i {
			if meanings[i].same(meanings[k]) {
				alike[i], alike[k] = append(alike[i], k), append(alike[k], i)
			}
		}
	}
	gains := make([]float64, len(compared))
	for i, s := range compared {
		// Each other conversation counts as much as its sentence is likely to be a wish.
		counted, support := map[string]bool{turns[s.turn].Session: true}, 0.0
		for _, k := range alike[i] { // the likeliest come first
			if session := turns[compared[k].turn].Session; !counted[session] {
				counted[session] = true
				support += 1 / (1 + math.Exp(-compared[k].odds))
			}
		}
		gains[i] = repeatWeight * math.Log1p(support)
		if s.odds < 0 {
			gains[i] = min(gains[i], doubtfulGain)
		}
	}
	order := make([]int, len(compared))
	for i, s := range compared {
		s.odds += gains[i]
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(compared[b].odds, compared[a].odds) })

	var wishes []Wish
	taken := make([]bool, len(compared))
	for _, i := range order {
		if taken[i] || compared[i].odds <= 0 || !compared[i].offerable {
			continue
		}
		w, sessions := Wish{Text: compared[i].text}, map[string]bool{}
		for _, k := range append([]int{i}, alike[i]...) {
			s := compared[k]
			if !taken[k] && s.offerable && !slices.ContainsFunc(w.Occurrences, func(said Occurrence) bool { return said.Turn == s.turn }) {
				w.Occurrences = append(w.Occurrences, Occurrence{s.turn, s.text, s.odds})
				sessions[turns[s.turn].Session] = true
			}
			taken[k] = true
		}
		slices.SortStableFunc(w.Occurrences, func(a, b Occurrence) int { return cmp.Or(turns[a.Turn].At.Compare(turns[b.Turn].At), a.Turn-b.Turn) })
		w.Conversations = len(sessions)
		wishes = append(wishes, w)
	}
	return wishes
}

// likeliest returns the sentences that are worth comparing, best first.
func likeliest(all []scoredSentence, favoured func(int) bool) (compared []*scoredSentence) {
	for i := range all {
		if all[i].odds > comparedOdds {
			compared = append(compared, &all[i])
		}
	}
	slices.SortStableFunc(compared, func(a, b *scoredSentence) int { return cmp.Compare(b.odds, a.odds) })
	counts := map[bool]int{}
	return slices.DeleteFunc(compared, func(s *scoredSentence) bool {
		side := favoured != nil && favoured(s.turn)
		counts[side]++
		return counts[side] > maxCompared
	})
}
