package english

import (
	"slices"
	"strings"
)

const (
	pairsEach = 4   // that one text may start
	looksEach = 500 // texts that one is compared with
)

// Similar reports whether two texts say the same. They may differ in case,
// punctuation, inflection, filler and which clause comes first. Any other word,
// added or replaced, tells them apart: it may be the one that narrows the fact.
func Similar(a, b string) bool { return SimilarTo(a)(b) }

// SimilarTo is [Similar] for comparing one text with many.
func SimilarTo(text string) func(other string) bool {
	words := statement(text)
	return func(other string) bool {
		if len(words) == 0 {
			return strings.TrimSpace(text) != "" && text == other
		}
		return restates(words, statement(other))
	}
}

// Opposite reports whether two texts would be [Similar] but for a negation.
func Opposite(a, b string) bool {
	x, y := statement(a), statement(b)
	isNot := func(w word) bool { return w.term == "not" }
	return len(x) != len(y) && restates(slices.DeleteFunc(x, isNot), slices.DeleteFunc(y, isNot))
}

// Overlap returns the share of two texts' words that both have, from 0 to 1. Filler does not count.
func Overlap(a, b string) float64 {
	x, y := statement(a), statement(b)
	total, shared := max(1, len(x)+len(y)), 0
	for _, w := range x {
		if i := slices.IndexFunc(y, w.is); i >= 0 {
			y, shared = slices.Delete(y, i, i+1), shared+2
		}
	}
	return float64(shared) / float64(total)
}

// restates reports whether b is a, read round from any of its words.
func restates(a, b []word) bool {
	if len(a) != len(b) {
		return false
	}
	for start := range a {
		if rest := len(a) - start; slices.EqualFunc(a[start:], b[:rest], word.is) && slices.EqualFunc(a[:start], b[rest:], word.is) {
			return true
		}
	}
	return false
}

// NearDuplicates returns pairs of indexes of [Similar] texts, sorted, the lower
// index first. Time and output are linear in the number of texts: where many
// are alike, each is paired with a few of the next and not with all.
func NearDuplicates(texts []string) [][2]int {
	type shelf struct {
		term   string
		length int
	}
	statements, masks := make([][]word, len(texts)), make([]uint64, len(texts))
	shelves, uses := map[shelf][]int{}, map[string]int{}
	for i, text := range texts {
		statements[i] = statement(text)
		for _, w := range statements[i] {
			key := shelf{w.term, len(statements[i])}
			if held := shelves[key]; len(held) == 0 || held[len(held)-1] != i {
				shelves[key] = append(held, i)
				uses[w.term]++
			}
			masks[i] |= bit(w.term)
		}
	}

	var pairs [][2]int
	for i, words := range statements {
		if len(words) == 0 {
			continue
		}
		// Whatever restates a text has all of its words, so also the rarest.
		rarest := slices.MinFunc(words, func(a, b word) int { return uses[a.term] - uses[b.term] }).term
		others, limit := shelves[shelf{rarest, len(words)}], len(pairs)+pairsEach
		self, _ := slices.BinarySearch(others, i)
		for _, j := range others[self+1 : min(len(others), self+1+looksEach)] {
			if len(pairs) == limit {
				break
			}
			if masks[i] == masks[j] && restates(words, statements[j]) {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	return pairs
}

// bit gives a term one of 64 bits, by FNV-1a.
func bit(term string) uint64 {
	h := uint32(2166136261)
	for i := range len(term) {
		h = (h ^ uint32(term[i])) * 16777619
	}
	return 1 << ((h ^ h>>16) % 64)
}
