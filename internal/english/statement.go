package english

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A word is a word of a text that is not filler.
type word struct {
	term     string
	spelling string // set inside a code span, where an ending is not grammar
}

func (w word) is(other word) bool {
	return w.term == other.term && (w.spelling == other.spelling || w.spelling == "" || other.spelling == "")
}

// statement returns the words of text that carry its meaning, in order.
func statement(text string) []word {
	var words []word
	inCode := false
	for field := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "–", "-"), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("—…。、，", r) }) {
		ticks := strings.Count(field, "`")
		code := inCode || ticks > 0
		inCode = inCode != (ticks%2 == 1)
		field = strings.TrimRight(strings.TrimLeft(field, "`\"'“‘(["), "`\"'”’()].,;:!?")
		if bare := strings.TrimRight(strings.TrimPrefix(field, "**"), "*.,;:!?"); !code && strings.Contains(field, "**") && isProse(bare) {
			field = cmp.Or(bare, field) // in bold
		}
		switch {
		case field == "" || field == "-" && !code:
		case !isProse(field):
			words = append(words, word{term: field})
		case code:
			words = append(words, word{Stem(strings.ToLower(field)), field})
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
	case "", "stored", "kept", "held", "remember", "all", "each", "every",
		"currently", "basically", "essentially", "generally", "automatically", "definitely", "certainly", "obviously",
		"apparently", "indeed", "anyway", "already", "still", "now", "quite", "ever", "itself", "btw", "fyi":
		return words
	case "never", "cannot", "no", "dont":
		w = "not"
	case "whenever":
		w = "when"
	case "since":
		w = "because"
	}
	if n := slices.Index(numerals[:], w); n >= 0 {
		return append(words, word{term: strconv.Itoa(n)})
	}
	if isFiller(w) {
		return words
	}
	return append(words, word{term: Stem(w)})
}
