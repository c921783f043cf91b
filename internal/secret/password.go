package secret

import (
	"strings"
	"unicode"
)

// plainPassword reads on from a word that may name a password, for a value that
// a person chose. Such a value may be any word, so only [Mask] asks.
func plainPassword(text string, start, end int) match {
	name := text[start:end]
	variable := strings.HasPrefix(text[end:], "=") && !strings.HasPrefix(text[end:], "==")
	switch last := name[len(name)-1] | 0x20; {
	case variable && !strings.ContainsFunc(name, unicode.IsLower) && (name == "PASS" || classify(name) == credential):
	case last != 'd' && last != 'e' && last != 's' && last != 'w':
		return match{}
	case classify(name) != password && !strings.EqualFold(name, "pw") && !strings.EqualFold(name, "passcode"):
		return match{}
	}
	at := skip(text, end, `\"'*`+"`")
	from, linked := afterLink(text, skip(text, at, " \t"))
	if from == end {
		return match{}
	}
	open := skip(text, from, " \t")
	if variable && open > from {
		return match{}
	}
	from = skip(text, open, `\"'`+"`")
	ends, quoted := " \t\r\n\"'`\\", from > open
	if quoted {
		ends = "\r\n\\" + text[from-1:from]
	}
	to := from
	for to < min(len(text), from+longestKey) && strings.IndexByte(ends, text[to]) < 0 {
		to++
	}
	if !quoted {
		to = from + len(strings.TrimRight(text[from:to], ".,;:?)}"))
	}
	value := text[from:to]
	if len(value) < 4 || isNotAPassword(value, quoted) {
		return match{}
	}
	rest := strings.TrimLeft(text[to:], " \t")
	closes := rest == "" || strings.IndexByte("\r\n\\.,;)", rest[0]) >= 0 || strings.HasPrefix(rest, "and ")
	switch phrase := strings.Contains(value, " "); {
	case variable, quoted && linked && (!phrase || !isUpper(value[0])),
		!phrase && hasDigitOrSign(value, linked), linked && closes && !phrase && len(value) >= 6 && !describesPassword(value):
		return match{from, to, "a password"}
	}
	return match{}
}

// afterLink skips what joins a name to its value: a sign, "is" or "for staging is".
func afterLink(text string, at int) (from int, linked bool) {
	if to := skip(text, at, ":=>"); to > at {
		return to, true
	}
	for i, n := at, 0; n < 6; n++ {
		to := span(text, i, "@.")
		switch word := strings.ToLower(text[i:to]); {
		case word == "is" || word == "was" || n > 0 && strings.HasPrefix(text[to:], ":"):
			if strings.HasPrefix(text[to:], " now ") {
				to += len(" now")
			}
			return skip(text, to, ":"), true
		case n == 0 && word == "to":
			return to, false
		case word == "", n == 0 && word != "for" && word != "of" && word != "on":
			return at, false
		}
		i = skip(text, to, " ")
	}
	return at, false
}

// isNotAPassword reports whether a value is code, a term or a blank, and not the password itself.
func isNotAPassword(value string, quoted bool) bool {
	if isReference(value) || isPlaceholder(value) || isStockPassword(value) || isUUID(value) {
		return true
	}
	for _, term := range [...]string{"1password", "base64", "sha1", "sha2", "sha-", "sha512", "argon2", "pbkdf2", "utf", "oauth", "aes", "bcrypt", "http"} {
		if len(value) >= len(term) && strings.EqualFold(value[:len(term)], term) {
			return true
		}
	}
	switch strings.ToLower(value) {
	case "string", "null", "none", "true", "false", "undefined":
		return true
	}
	return !quoted && (strings.ContainsAny(value, "([") || strings.ContainsAny(value, "./") && !strings.ContainsAny(value, "0123456789!@#"))
}

// hasDigitOrSign reports whether a value has a digit or a sign where a word has none.
func hasDigitOrSign(value string, linked bool) bool {
	word := strings.TrimRight(value, "!")
	if !linked && (len(word) < 6 || isDigit(word[0]) && strings.Contains(word, "-")) {
		return false
	}
	return strings.ContainsAny(word, "0123456789!@#$%^&*")
}

// describesPassword reports whether a word is likelier said of a password than used as one.
func describesPassword(word string) bool {
	word = strings.TrimRight(strings.ToLower(word), "!")
	for _, end := range [...]string{"ed", "ing", "ble", "al", "ive", "rect", "lid", "ory", "ary", "ent", "less", "ous", "ly", "own", "en", "where", "text", "tion",
		"strong", "secure", "unset", "reset", "public", "private", "unique", "random", "enough", "simple", "default", "below", "above", "field"} {
		if strings.HasSuffix(word, end) {
			return true
		}
	}
	return false
}
