package sift

import (
	"strings"
)

// standsAlone reports whether sentence i is neither an item under a heading or
// a quotation, nor narrowed by its neighbours.
func standsAlone(sentences []sentence, i int) bool {
	for j, s := range sentences {
		r := signalsOf(s.words)
		switch {
		case r.cues.has(oneOff),
			j < i && strings.HasSuffix(s.text, ":") && !r.cues.has(standing|record|memory),
			j == i+1 && oneOf(s.words[0].text, "unless", "except", "but", "only", "or", "actually", "scratch", "wait"):
			return false
		}
	}
	return true
}

// isOnlyMentioned reports whether the rest of the turn shows sentence i to be
// mentioned and not meant: another's words, a joke, or text to work on.
func isOnlyMentioned(sentences []sentence, i int) bool {
	for j, s := range sentences {
		words := s.words
		aboutText := hasWord(words, "rule", "rules", "line", "sentence", "instruction", "advice", "motto", "saying") || signalsOf(words).cues.has(memory)
		switch {
		case j >= i && (hasWord(words, "kidding", "joking", "jk", "sarcasm") || strings.HasSuffix(s.text, " /s")),
			j < i && citesSomeone(words),
			j != i && aboutText && hasWord(words, "remove", "delete", "drop", "reword", "rewrite", "translate", "had", "outdated", "obsolete"),
			j > i && hasWord(words, "nonsense", "disagree", "rubbish", "supposedly", "apparently"),
			j > i && oneOf(words[0].text, "what", "whats", "who", "is", "where", "do", "does") && hasWord(words, "mean", "means", "true", "wrote", "agree", "advice"),
			j == i+1 && hasWord(words, "thats", "that") && !hasWord(words, "i") && citesSomeone(words):
			return true
		}
	}
	return false
}

// citesSomeone reports whether words bring in what somebody else said.
func citesSomeone(words []word) bool {
	for i, w := range words {
		if oneOf(w.text, "said", "says", "say", "wrote", "writes", "printed", "prints", "told", "tells", "reads", "claims", "suggests", "suggested", "recommends", "insists", "warns", "warned", "commented") &&
			i > 0 && !hasWord(words[max(0, i-2):i], "i", "ive", "we") {
			return true
		}
	}
	return hasWord(words, "according") || hasWord(words, "found", "saw", "read", "got", "copied") && hasWord(words, "this")
}
