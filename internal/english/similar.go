package english

import (
	"slices"
	"strings"
)

const (
	maxPairs    = 4   // the most pairs in which one text comes first
	maxCompared = 500 // the most texts that one text is compared with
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

// Key is equal for [Similar] texts, and for few others.
func Key(text string) string { return key(statement(text)) }

func key(words []word) string {
	letters := []byte(joined(words))
	slices.Sort(letters)
	return string(letters)
}

// joined runs words together, as "semi-colon" may be written. Numbers, signs and identifiers stay apart.
func joined(words []word) string {
	var b strings.Builder
	for _, w := range words {
		b.WriteString(w.term)
		if !isProse(w.term) {
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// Opposite reports whether two texts would be [Similar] but for a negation.
func Opposite(a, b string) bool {
	x, y := statement(a), statement(b)
	isNot := func(w word) bool { return w.term == "not" }
	bareX, bareY := slices.DeleteFunc(x, isNot), slices.DeleteFunc(y, isNot)
	return len(x)-len(bareX) != len(y)-len(bareY) && restates(bareX, bareY)
}

// Includes reports whether text has every word of part, in any order, and as many negations.
func Includes(text, part string) bool {
	have, want := statement(text), statement(part)
	negations := func(words []word) int {
		return len(slices.DeleteFunc(slices.Clone(words), func(w word) bool { return w.term != "not" }))
	}
	lacks := func(w word) bool { return !slices.ContainsFunc(have, w.is) }
	return len(want) > 0 && negations(have) == negations(want) && !slices.ContainsFunc(want, lacks)
}

// Negates reports whether text has a negation.
func Negates(text string) bool {
	return slices.ContainsFunc(statement(text), func(w word) bool { return w.term == "not" })
}

// IsRemark reports whether a sentence says little but to deny or point at
// another, as "No way", "That's wrong" and "Avoid the following" do.
func IsRemark(sentence string) bool {
	points := slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(sentence), func(r rune) bool { return r < 'a' || r > 'z' }), func(w string) bool {
		return slices.Contains([]string{"that", "this", "these", "those", "following", "above", "below"}, w)
	})
	n, negates := len(statement(sentence)), Negates(sentence)
	return n <= 2 && (points || negates) || n <= 4 && points && negates
}

// Overlap returns the share of two texts' words that both have, from 0 to 1. Filler does not count.
func Overlap(a, b string) float64 {
	x, y := statement(a), statement(b)
	total, shared := max(1, len(x)+len(y)), 0
	for _, w := range x {
		if i := slices.IndexFunc(y, w.is); i >= 0 {
			y = slices.Delete(y, i, i+1)
			shared += 2
		}
	}
	return float64(shared) / float64(total)
}

// restates reports whether b is a, or a rotation of it, as when two clauses change places.
func restates(a, b []word) bool {
	if len(a) != len(b) {
		return joined(a) == joined(b)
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
	statements, keys, byKey := make([][]word, len(texts)), make([]string, len(texts)), map[string][]int{}
	for i, text := range texts {
		statements[i] = statement(text)
		keys[i] = key(statements[i])
		byKey[keys[i]] = append(byKey[keys[i]], i)
	}
	var pairs [][2]int
	for i, words := range statements {
		others, limit := byKey[keys[i]][1:], len(pairs)+maxPairs
		byKey[keys[i]] = others
		for _, j := range others[:min(len(others), maxCompared)] {
			if len(pairs) < limit && restates(words, statements[j]) {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	return pairs
}
