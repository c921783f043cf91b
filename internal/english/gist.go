package english

import (
	"cmp"
	"strings"
	"unicode"
)

// Gist is equal for wordings that differ only in case, spacing or punctuation.
// It keeps the signs that tell code and numbers apart: C# from C++, == from !=, 1.5 from 15.
func Gist(text string) string {
	runes := []rune(" " + strings.ToLower(strings.ToUpper(text)) + " ")
	var b strings.Builder
	for i := 1; i < len(runes)-1; i++ {
		switch before, r, after := runes[i-1], runes[i], runes[i+1]; {
		case unicode.In(r, unicode.L, unicode.N), unicode.IsMark(r) && unicode.In(before, unicode.L, unicode.M),
			strings.ContainsRune("=+<>|&%$@^~", r),
			r == '#' && unicode.IsLetter(before),
			r == '!' && after == '=',
			r == '.' && unicode.IsDigit(before) && unicode.IsDigit(after):
			b.WriteRune(r)
		}
	}
	return cmp.Or(b.String(), text)
}
