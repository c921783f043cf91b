package english

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

const (
	saturation   = 1.2  // BM25's k1
	lengthWeight = 0.75 // BM25's b
	commonWeight = 0.25 // the weight of a word that any error message might hold
	cutoff       = 0.25 // results below this share of the best score are dropped
	shortQuery   = 3    // a query of up to so many terms was typed, not pasted
)

// Search returns the indexes of the texts that answer query, best first by
// BM25. A text need not hold every word, but words such as "error" and small
// numbers do not find it by themselves unless it holds the whole query.
func Search(texts []string, query string) []int {
	wanted, slot := []string{}, map[string]int{}
	eachTerm(query, func(term string) {
		if _, ok := slot[term]; !ok {
			slot[term] = len(wanted)
			wanted = append(wanted, term)
		}
	})
	if len(wanted) == 0 { // signs or filler alone
		return containing(texts, query)
	}
	found := rank(texts, wanted, func(term string) (int, bool) { i, ok := slot[term]; return i, ok })
	if len(found) > 0 || len(wanted) > shortQuery {
		return found
	}
	return rank(texts, wanted, func(term string) (int, bool) { // "auth" for "authentication"
		i := slices.IndexFunc(wanted, func(w string) bool {
			return (len(w) >= 4 && strings.HasPrefix(term, w)) || isUnspacedChar(w) && strings.Contains(term, w)
		})
		return i, i >= 0
	})
}

// isUnspacedChar reports whether term is one character of a script without spaces.
func isUnspacedChar(term string) bool {
	runes := []rune(term)
	return len(runes) == 1 && unspaced(runes[0])
}

func containing(texts []string, query string) (found []int) {
	query = strings.ToLower(strings.TrimSpace(query))
	for i, text := range texts {
		if strings.Contains(strings.ToLower(text), query) {
			found = append(found, i)
		}
	}
	return found
}

// rank scores texts; match tells which of wanted a text's term stands for.
func rank(texts, wanted []string, match func(term string) (int, bool)) []int {
	type hit struct {
		index, length int
		matches       []int // into wanted, sorted, with repeats
		score         float64
	}
	var hits []hit
	textsWith, total := make([]float64, len(wanted)), 0
	for i, text := range texts {
		h := hit{index: i}
		eachTerm(text, func(term string) {
			h.length++
			if w, ok := match(term); ok {
				h.matches = append(h.matches, w)
			}
		})
		total += h.length
		slices.Sort(h.matches)
		distinct := slices.Compact(slices.Clone(h.matches))
		for _, w := range distinct {
			textsWith[w]++
		}
		if len(distinct) == len(wanted) || slices.ContainsFunc(distinct, func(w int) bool { return !isCommon(wanted[w]) }) {
			hits = append(hits, h)
		}
	}

	n := float64(len(texts))
	for i, h := range hits {
		damping := saturation * (1 - lengthWeight + lengthWeight*float64(h.length)*n/float64(total))
		for rest := h.matches; len(rest) > 0; {
			w := rest[0]
			count, _ := slices.BinarySearch(rest, w+1)
			weight := math.Log(1 + (n-textsWith[w]+0.5)/(textsWith[w]+0.5))
			if isCommon(wanted[w]) && len(wanted) > shortQuery {
				weight *= commonWeight
			}
			hits[i].score += weight * float64(count) * (saturation + 1) / (float64(count) + damping)
			rest = rest[count:]
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	var found []int
	for _, h := range hits {
		if h.score >= cutoff*hits[0].score {
			found = append(found, h.index)
		}
	}
	return found
}

// eachTerm yields the stems of text's words. An identifier gives its parts and
// also itself, so that maxRetries, max_retries and "max retries" find each other.
func eachTerm(text string, yield func(string)) {
	emit := func(part []rune) {
		if w := strings.ToLower(string(part)); !isFiller(w) && w != "" {
			yield(Stem(w))
		}
	}
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
		runes, start, parts := []rune(field), 0, 0
		for i := 1; i <= len(runes); i++ {
			if i < len(runes) && !startsPart(runes, i) {
				continue
			}
			switch part := runes[start:i]; {
			case part[0] == '_':
			case unspaced(part[0]): // overlapping pairs stand in for words
				for j := range max(1, len(part)-1) {
					yield(string(part[j:min(j+2, len(part))]))
				}
			default:
				emit(part)
				parts++
			}
			start = i
		}
		if parts > 1 {
			emit([]rune(strings.ReplaceAll(field, "_", "")))
		}
	}
}

func startsPart(runes []rune, i int) bool {
	before, r := runes[i-1], runes[i]
	switch {
	case before == '_' || r == '_' || unspaced(before) != unspaced(r) || unicode.IsDigit(before) != unicode.IsDigit(r):
		return true
	case !unicode.IsUpper(r):
		return false
	}
	rest := runes[i+1:] // HTTPServer has two parts, and URLs one
	return !unicode.IsUpper(before) || len(rest) > 0 && unicode.IsLower(rest[0]) && (len(rest) > 1 || rest[0] != 's')
}

// isCommon reports whether a stem says little about the subject of a question or an error message.
func isCommon(term string) bool {
	switch term {
	case "error", "err", "fail", "failur", "fatal", "warn", "exception", "cannot", "can", "could", "unabl", "not", "no", "never", "only",
		"fil", "lin", "cod", "valu", "typ", "found", "such", "invalid", "unexpect", "expect", "unknown", "got", "get", "set", "us", "run", "mak", "need",
		"how", "what", "why", "when", "wher", "who", "whil", "was", "wer", "did", "or", "if", "but", "from", "befor", "after", "out", "up",
		"all", "any", "each", "every", "one", "mor", "than", "too", "my", "me", "about", "new", "don", "doesn", "isn", "work", "call",
		"src", "lib", "internal", "main", "index", "go", "js", "ts", "tsx", "py", "rs", "md":
		return true
	}
	return len(term) == 1 || len(term) < 3 && strings.Trim(term, "0123456789") == ""
}
