package relevance

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A word is one that bears on what a text states.
type word struct {
	term     string
	spelling string // set inside a code span, where an ending is not grammar
	decisive bool   // a text without it says something else
}

// statement returns the words of text that carry its meaning, in order.
func statement(text string) []word {
	var words []word
	inCode := false
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("—。、，", r) }) {
		ticks := strings.Count(field, "`")
		code := inCode || ticks > 0
		inCode = inCode != (ticks%2 == 1)
		field = strings.TrimRight(strings.TrimLeft(field, "`\"'“‘(["), "`\"'”’()].,;:!?")
		switch {
		case field == "" || field == "-" && !code:
		case !isProse(field):
			words = append(words, word{term: field, decisive: true})
		case code:
			words = append(words, word{stem(strings.ToLower(field)), field, true})
		default:
			for part := range strings.SplitSeq(strings.ToLower(field), "-") {
				words = appendProse(words, strings.ReplaceAll(part, "’", "'"))
			}
		}
	}
	return words
}

// isProse reports whether field is a word, and not a number, a sign or an identifier.
func isProse(field string) bool {
	afterLower := false
	for i, r := range field {
		if !unicode.IsLetter(r) && (i == 0 || !strings.ContainsRune("-'’", r)) || afterLower && unicode.IsUpper(r) {
			return false
		}
		afterLower = unicode.IsLower(r)
	}
	return true
}

var numerals = [...]string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}

func appendProse(words []word, w string) []word {
	if strings.HasSuffix(w, "n't") {
		w = "not"
	}
	w, _, _ = strings.Cut(w, "'")
	switch w {
	case "", "stored", "kept", "held", "remember", "all", "each", "every":
		return words
	case "never", "cannot", "no", "dont":
		w = "not"
	case "whenever":
		w = "when"
	case "since":
		w = "because"
	}
	if n := slices.Index(numerals[:], w); n >= 0 {
		return append(words, word{term: strconv.Itoa(n), decisive: true})
	}
	if isFiller(w) {
		return words
	}
	term := stem(w)
	return append(words, word{term: term, decisive: len(w) == 1 || turns(w) || turns(term) ||
		strings.HasPrefix(w, "un") || strings.HasPrefix(w, "non") || strings.HasPrefix(w, "dis") ||
		strings.ContainsFunc(w, func(r rune) bool { return r > unicode.MaxASCII })})
}

// turns reports whether adding a word, or its stem, can negate, limit or reverse a statement.
func turns(w string) bool {
	switch w {
	case "not", "nor", "neither", "none", "nothing", "nobody", "nowhere", "without", "except", "only", "instead", "but", "or", "if",
		"avoid", "stop", "skip", "fail", "ignor", "forbid", "forbidden", "prevent", "refus", "reject", "deny", "ban", "remov",
		"broken", "break", "wrong", "wrongly", "bad", "invalid", "incorrect", "incorrectly", "impossible", "deprecat", "false", "true",
		"rarely", "seldom", "hardly", "sometimes", "may", "might", "was", "were", "formerly", "previously", "longer",
		"before", "after", "from", "off", "out", "up", "down", "over", "above", "below", "inside", "outside", "old", "new", "legacy",
		"more", "less", "fewer", "most", "least", "min", "max", "minimum", "maximum", "first", "second", "third", "last",
		"once", "twice", "half", "double", "twenty", "thirty", "forty", "fifty", "sixty", "hundred", "thousand", "million", "billion",
		"nicht", "nie", "kein", "keine", "ne", "pas", "jamais", "nunca", "niet", "geen", "inte", "ikke":
		return true
	}
	return false
}
