package canon

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"stet/internal/plain"
)

// codeSpan returns the length of the run of backticks that opens s, and the
// length of the whole span, or 0 if nothing closes it.
func codeSpan(s string) (ticks, length int) {
	run := func(s string) int { return len(s) - len(strings.TrimLeft(s, "`")) }
	ticks = run(s)
	for i := ticks; i < len(s); i++ {
		if s[i] == '`' {
			n := run(s[i:])
			if i += n; n == ticks {
				return ticks, i
			}
		}
	}
	return ticks, 0
}

// escape makes one line of text literal, so that it renders as typed and a
// formatter has nothing to rewrite. Plain code spans are left as they are.
func escape(s string) string {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '`' {
			ticks, length := codeSpan(s[i:])
			if ticks == 1 && length > 0 && isStableCode(s[i+1:i+length-1]) {
				b.WriteString(s[i : i+length])
				i += length - 1
			} else {
				b.WriteString(strings.Repeat("\\`", ticks))
				i += ticks - 1
			}
			continue
		}
		if isMarkup(s, i) || breaksLink(s, i) {
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

// isStableCode reports whether a code span can hold s. Formatters trim its
// spaces, and an id comment inside it would be read as the line's own.
func isStableCode(s string) bool {
	return strings.TrimSpace(s) == s && !strings.Contains(s, "`") && !strings.Contains(s, markerOpen)
}

func isMarkup(s string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, _ := utf8.DecodeRuneInString(s[i+1:])
	word := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	switch s[i] {
	case '*':
		return true
	case '_':
		return !word(before) || !word(after)
	case '\\':
		return i+1 == len(s) || isPunct(s[i+1])
	case '<':
		return unicode.IsLetter(after) || after == '/' || after == '!' || after == '?' || autolink(s[i:]) != ""
	case '&':
		name, _, closed := strings.Cut(s[i+1:], ";")
		return closed && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !word(r) && r != '#' })
	case '[':
		return before == ')' || strings.Contains(s[i:], "](") || strings.Contains(s[i:], "]:")
	case '~':
		return before == '~' || after == '~'
	case '#', '-', '+', '>', '=', '|', ':':
		return strings.TrimSpace(s[:i]) == ""
	case '.', ')': // a numbered list
		number := strings.TrimSpace(s[:i])
		return number != "" && strings.Trim(number, "0123456789") == "" && (i+1 == len(s) || unicode.IsSpace(after))
	}
	return false
}

// breaksLink reports whether s[i] makes a link of a word that needs an escape.
// Markdown would take the backslash for part of the address.
func breaksLink(s string, i int) bool {
	if !strings.HasPrefix(s[i:], "://") && (s[i] != '.' || i < 3 || !strings.EqualFold(s[i-3:i], "www")) {
		return false
	}
	for i++; i < len(s) && s[i] != ' '; i++ {
		if isMarkup(s, i) || s[i] == '`' {
			return true
		}
	}
	return false
}

func isPunct(c byte) bool { return strings.IndexByte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", c) >= 0 }

// readMarkdown returns the text that stet wrote as s.
func readMarkdown(s string) string { return plain.Text(unescape(s)) }

// autolink returns the address that opens s between angle brackets, or "".
func autolink(s string) string {
	end := strings.IndexAny(s[1:], "<> \t") + 1
	if s[end] != '>' || !strings.Contains(s[:end], "://") && !strings.Contains(s[:end], "@") && !strings.HasPrefix(s, "<www.") {
		return ""
	}
	return s[1:end]
}

// unescape is the inverse of escape. It also drops the angle brackets that
// markdownlint puts around a bare address.
func unescape(s string) string {
	if !strings.ContainsAny(s, `\<`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '`':
			ticks, length := codeSpan(s[i:])
			length = max(length, ticks)
			b.WriteString(s[i : i+length])
			i += length - 1
		case s[i] == '<' && autolink(s[i:]) != "":
			address := autolink(s[i:])
			b.WriteString(unescape(address))
			i += len(address) + 1
		case s[i] == '\\' && i+1 < len(s) && isPunct(s[i+1]):
			i++
			fallthrough
		default:
			b.WriteByte(s[i])
		}
	}
	return b.String()
}
