// Package english judges short texts by their wording: which say the same, which
// answer a query, and which would not help an agent.
//
// Start with [Similar] and [Search]. They know only English grammar; words of
// other languages must match exactly. [WeakRule] and [EmptyNote] each return the
// reason, as a clause, or "", and let a doubtful text pass.
package english

import (
	"strings"
	"unicode"
)

// isFiller reports whether a lower-case word adds nothing to a statement.
func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "is", "are", "be", "being", "been", "am", "do", "does", "has", "have",
		"it", "its", "this", "that", "these", "those", "there", "here", "which", "we", "our", "you", "your", "they", "their", "them",
		"of", "in", "on", "at", "to", "for", "as", "by", "with", "into", "and", "so", "then", "also",
		"just", "really", "actually", "simply", "very", "please", "will", "must", "should", "always":
		return true
	}
	return false
}

// Stem gives the common inflections of a lower-case English word one spelling.
func Stem(word string) string {
	n := len(word)
	switch {
	case n > 4 && (strings.HasSuffix(word, "ies") || strings.HasSuffix(word, "ied")):
		return word[:n-3] + "y"
	case n > 3 && word[n-1] == 's' && !strings.ContainsAny(word[n-2:n-1], "sui") && word != "https":
		word = word[:n-1]
	}
	for _, suffix := range [...]string{"ing", "ed"} {
		if root, ok := strings.CutSuffix(word, suffix); ok && len(root) > 1 && strings.ContainsAny(root, "aeiouy") && !strings.HasSuffix(word, "eed") {
			if n := len(root); n > 3 && root[n-1] == root[n-2] && !strings.ContainsAny(root[n-1:], "lsfz") {
				return root[:n-1]
			}
			return root
		}
	}
	if len(word) > 3 && word != "note" || word == "use" {
		return strings.TrimSuffix(word, "e")
	}
	return word
}

// unspaced reports whether r belongs to a script that puts no spaces between words.
func unspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}
