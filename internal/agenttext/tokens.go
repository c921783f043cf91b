package agenttext

import "unicode/utf8"

// Tokens estimates what text costs a model. It errs high: prose runs nearer
// four characters a token, while punctuation and other scripts cost more.
func Tokens(text string) int {
	twelfths := 0
	for _, r := range text {
		switch {
		case r >= 0x2e80: // CJK and emoji
			twelfths += 14
		case r >= utf8.RuneSelf:
			twelfths += 7
		case r == ' ' || r|0x20 >= 'a' && r|0x20 <= 'z':
			twelfths += 3
		default:
			twelfths += 9
		}
	}
	return (twelfths + 11) / 12
}
