// Package markdown writes text so that Markdown renders it as typed, and reads it back.
//
// Start with [Escape] and [Unescape]. [OpenFence] finds blocks of code, and [Blocks] the ones that stet generates.
package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// CodeSpan returns the length of the run of backticks that opens s, and the
// length of the whole span, or 0 if nothing closes it.
func CodeSpan(s string) (ticks, length int) {
	run := func(s string) int { return len(s) - len(strings.TrimLeft(s, "`")) }
	ticks = run(s)
	for i := ticks; i < len(s); i++ {
		if s[i] == '`' {
			n := run(s[i:])
			i += n
			if n == ticks {
				return ticks, i
			}
		}
	}
	return ticks, 0
}

// LessThan stands, in the text given to [EscapeForAgent], for a "<" that must
// not appear even after a backslash.
const LessThan = "\x00"

// Escape makes one line of text literal, so that it renders as typed and a
// formatter has nothing to rewrite. Plain code spans are left as they are.
func Escape(s string) string { return escape(s, false) }

// EscapeForAgent is [Escape] for a file that agent clients load. Outside code
// spans it also defuses what they act on: a comment, which could hide the lines
// below it, and an @path, which they replace with that file.
func EscapeForAgent(s string) string { return escape(s, true) }

func escape(s string, forAgent bool) string {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '`':
			ticks, length := CodeSpan(s[i:])
			if ticks == 1 && length > 0 && isStableCode(s[i+1:i+length-1]) {
				b.WriteString(s[i : i+length])
				i += length - 1
			} else {
				b.WriteString(strings.Repeat("\\`", ticks))
				i += ticks - 1
			}
		case forAgent && (s[i] == LessThan[0] || strings.HasPrefix(s[i:], "<!--")):
			b.WriteString("&lt;")
		case isMarkup(s, i) || breaksLink(s, i) || forAgent && isImport(s, i):
			b.WriteString(`\` + s[i:i+1])
		default:
			b.WriteByte(s[i])
		}
	}
	return b.String()
}

// isStableCode reports whether a code span can hold s. Formatters trim its
// spaces, and one of stet's comments inside it would be read as the file's own.
func isStableCode(s string) bool {
	return strings.TrimSpace(s) == s && !strings.ContainsAny(s, "`"+LessThan) && !strings.Contains(s, "<!-- id:") && !strings.Contains(s, "<!-- stet:")
}

func isImport(s string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	return s[i] == '@' && !isWord(before)
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isMarkup(s string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, _ := utf8.DecodeRuneInString(s[i+1:])
	switch s[i] {
	case '*':
		return true
	case '_':
		return !isWord(before) || !isWord(after)
	case '\\':
		return i+1 == len(s) || IsPunct(s[i+1]) || s[i+1] == LessThan[0]
	case '<':
		return unicode.IsLetter(after) || after == '/' || after == '!' || after == '?' || autolink(s[i:]) != ""
	case '&':
		name, _, closed := strings.Cut(s[i+1:], ";")
		return closed && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !isWord(r) && r != '#' })
	case '[':
		return before == ')' || strings.Contains(s[i:], "](") || strings.Contains(s[i:], "]:")
	case '~': // GitHub strikes out ~a~ too, but "~/a or ~/b" closes nothing
		return after == '~' || !unicode.IsSpace(before) && strings.Contains(s[:i], "~")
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
		if isMarkup(s, i) || s[i] == '`' || s[i] == LessThan[0] || isImport(s, i) {
			return true
		}
	}
	return false
}

// IsPunct reports whether a backslash can escape c.
func IsPunct(c byte) bool { return strings.IndexByte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", c) >= 0 }

// autolink returns the address that opens s between angle brackets, or "".
func autolink(s string) string {
	end := strings.IndexAny(s[1:], "<> \t") + 1
	if s[end] != '>' || !strings.Contains(s[:end], "://") && !strings.Contains(s[:end], "@") && !strings.HasPrefix(s, "<www.") {
		return ""
	}
	return s[1:end]
}

// Unescape is the inverse of [Escape]. It also drops the angle brackets that
// markdownlint puts around a bare address.
func Unescape(s string) string {
	if !strings.ContainsAny(s, `\<`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '`':
			ticks, length := CodeSpan(s[i:])
			length = max(length, ticks)
			b.WriteString(s[i : i+length])
			i += length - 1
		case s[i] == '<' && autolink(s[i:]) != "":
			address := autolink(s[i:])
			b.WriteString(Unescape(address))
			i += len(address) + 1
		case s[i] == '\\' && i+1 < len(s) && IsPunct(s[i+1]):
			i++
			fallthrough
		default:
			b.WriteByte(s[i])
		}
	}
	return b.String()
}
