// Package secret finds credentials in text, so that stet neither commits nor logs them.
//
// Start with [Refuse] before a write, or [Mask] before a log. These and [Find] take
// one pass, and seldom allocate for text that holds no credential. They go by
// shape, and Mask also by what a value is called.
package secret

import (
	"slices"
	"strings"
)

// Masked stands in for a credential.
const Masked = "[masked]"

// Find names the kind of the first credential in text, such as "a GitHub
// token", or returns "" if there is none.
func Find(text string) string { return next(text, 0, false).kind }

// Mask replaces each credential in text with [Masked], and also what is only
// called a password, which [Find] lets pass. Mask before clipping,
// since half a key may no longer look like one.
func Mask(text string) string {
	m := next(text, 0, true)
	if m.kind == "" {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	done := 0
	for ; m.kind != ""; m = next(text, done, true) {
		b.WriteString(text[done:m.start])
		b.WriteString(Masked)
		done = m.end
	}
	b.WriteString(text[done:])
	return b.String()
}

// MaskAnswer is [Mask] for an answer, which may be a credential that only its question names.
func MaskAnswer(question, answer string) string {
	asksForOne := slices.ContainsFunc(strings.Fields(question), func(word string) bool {
		class := classify(strings.Trim(word, "?.,:`'\"()"))
		return class == password || class == credential || class == key
	})
	if !asksForOne {
		return Mask(answer)
	}
	words := strings.Split(Mask(answer), " ")
	for i, word := range words {
		if value := strings.Trim(word, ".,`'\""); len(value) >= 6 && value != Masked && !isNotAPassword(value, false) &&
			(hasDigitOrSign(value, true) || len(words) == 1 && !describesPassword(value)) {
			words[i] = Masked
		}
	}
	return strings.Join(words, " ")
}

// A match is a credential's place. With no kind it is none.
type match struct {
	start, end int
	kind       string
}

// next returns the first credential at or after from. With eager, an ordinary word
// counts too if the text calls it a password. It looks closer only at
// a long word, a flag, "is", or a word that is followed by a sign.
func next(text string, from int, eager bool) match {
	for i := from; i < len(text); {
		start := i
		for i < len(text) && inWord[text[i]] == 'w' {
			i++
		}
		if i == start {
			i++
			if text[start] == '\\' && i < len(text) && (text[i] == 'n' || text[i] == 'r' || text[i] == 't') {
				i++ // an escape in JSON is not the start of the next word
			}
			continue
		}
		var m match
		if n := i - start; n >= 10 || i < len(text) && text[i] == '.' {
			m = token(text, start, i)
		}
		if m.kind == "" && text[start] == '-' {
			m = commandPassword(text, start, i)
		}
		if m.kind == "" && i+1 < len(text) {
			switch c, n := text[i], i-start; {
			case text[start:i] == "is":
				m = statedValue(text, start, i)
			case c == ' ' && text[i+1] != '=' && text[i+1] != ':':
				if (n == 5 || n == 6) && text[start]|0x20 == 'b' {
					m = authorization(text, start, i)
				} else if n > 6 && text[start] == '-' && text[start+1] == '-' {
					m = assignedValue(text, text[start:i], i+1, false)
				}
			case c == ':' && strings.HasPrefix(text[i:], "://"):
				m = urlPassword(text, i+3)
			case c == '=' || c == ':' || c == ' ' || c == '"' || c == '\'' || c == '\\':
				m = assignment(text, start, i)
			}
		}
		if m.kind == "" && eager {
			m = plainPassword(text, start, i)
		}
		if m.kind != "" {
			return m
		}
	}
	return match{}
}

// inWord has a w for each letter, digit, dash and underscore.
const inWord = "" +
	"................................" + ".............w..wwwwwwwwww......" +
	".wwwwwwwwwwwwwwwwwwwwwwwwww....w" + ".wwwwwwwwwwwwwwwwwwwwwwwwww....." +
	"................................................................" +
	"................................................................"

// span returns where the run from i of word characters, and those in also, ends.
func span(text string, i int, also string) int {
	for i < len(text) && (inWord[text[i]] == 'w' || strings.IndexByte(also, text[i]) >= 0) {
		i++
	}
	return i
}

// skip returns where the run from i of the characters in set ends.
func skip(text string, i int, set string) int {
	for i < len(text) && strings.IndexByte(set, text[i]) >= 0 {
		i++
	}
	return i
}
