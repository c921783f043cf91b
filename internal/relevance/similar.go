package relevance

import (
	"cmp"
	"slices"
	"strings"
)

const (
	pairsEach = 4   // that one text may start
	looksEach = 500 // texts that one is compared with
)

// Similar reports whether two texts say the same. They may differ in case,
// punctuation, inflection, filler and which clause comes first, and one may
// have an ordinary word more for every four. A word in place of another always
// tells them apart, as does an added number, negation or identifier.
func Similar(a, b string) bool { return SimilarTo(a)(b) }

// SimilarTo is [Similar] for comparing one text with many.
func SimilarTo(text string) func(other string) bool {
	words := statement(text)
	return func(other string) bool {
		short, long := words, statement(other)
		if len(short) > len(long) {
			short, long = long, short
		}
		if len(short) == 0 {
			return strings.TrimSpace(text) != "" && text == other
		}
		return restates(short, long)
	}
}

func spare(words int) int { return words / 4 }

// restates reports whether long is short, read round from any of its words, with few added.
func restates(short, long []word) bool {
	if len(long)-len(short) > spare(len(short)) {
		return false
	}
	for start := range short {
		matched := 0
		for _, w := range long {
			if next := short[(start+matched)%len(short)]; matched < len(short) && w.term == next.term &&
				(w.spelling == next.spelling || w.spelling == "" || next.spelling == "") {
				matched++
			} else if w.decisive {
				matched = -1
				break
			}
		}
		if matched == len(short) {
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
		looks, limit := looksEach, len(pairs)+pairsEach
		for extra := 0; extra <= spare(len(words)); extra++ {
			others := shelves[shelf{rarest, len(words) + extra}]
			if extra == 0 {
				self, _ := slices.BinarySearch(others, i)
				others = others[self+1:]
			}
			for _, j := range others {
				if looks--; looks < 0 || len(pairs) == limit {
					break
				}
				if masks[i]&^masks[j] == 0 && restates(words, statements[j]) {
					pairs = append(pairs, [2]int{min(i, j), max(i, j)})
				}
			}
		}
	}
	slices.SortFunc(pairs, func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) })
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
