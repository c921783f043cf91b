package canon

import (
	"strings"

	"stet/internal/markdown"
)

// Prettier takes the stars of bare globs for emphasis. It escapes some, writes
// each *pair* as _pair_, and turns __name__ into **name**.

// isWordAt reports whether s[i] is part of a word.
func isWordAt(s string, i int) bool {
	return i >= 0 && i < len(s) && (s[i] >= 0x80 || s[i] > ' ' && !markdown.IsPunct(s[i]))
}

// unformat restores the globs in a line that Prettier has certainly rewritten.
func unformat(s string) (globs string, guessed bool) {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\' && i+1 < len(s) && markdown.IsPunct(s[i+1]):
			i++
			b.WriteByte(s[i])
		case s[i] == '_' && (!isWordAt(s, i-1) || !isWordAt(s, i+1)):
			b.WriteByte('*')
			guessed = true
		case strings.HasPrefix(s[i:], "**") && (isWordAt(s, i+2) || isWordAt(s, i-1)):
			b.WriteString("__")
			guessed = true
			i++
		default:
			b.WriteByte(s[i])
		}
	}
	return b.String(), guessed
}

// unformatTyped restores them in a line that Prettier may not have touched, where
// pages/_app.tsx, __tests__ and src\*.ts must stay. Code spans are left alone.
func unformatTyped(s string) (globs string, guessed bool) {
	if !strings.ContainsAny(s, `_\`) && !strings.Contains(s, "**") {
		return s, false
	}
	restored := []byte(s)
	var free, opening, closing []int // underscores with no word beside them, one after, and one before
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '`':
			ticks, length := markdown.CodeSpan(s[i:])
			i += max(ticks, length) - 1
		case s[i] == '\\':
			i++
		case wrappedName(s[i:], "__") > 0:
			i += wrappedName(s[i:], "__") - 1
		case wrappedName(s[i:], "**") > 0 && (i == 0 || s[i-1] == '/' || s[i-1] == ' '):
			end := i + wrappedName(s[i:], "**")
			copy(restored[i:], "__")
			copy(restored[end-2:], "__")
			i = end - 1
		case nestedEnd(s, i) > 0:
			end := nestedEnd(s, i)
			copy(restored[i:], "*_")
			copy(restored[end-2:], "_*")
			i = end - 1
		case s[i] != '_' || strings.HasPrefix(s[i+1:], "*"):
		case !isWordAt(s, i-1) && !isWordAt(s, i+1):
			free = append(free, i)
		case !isWordAt(s, i-1) && (i == 0 || s[i-1] != '*' && s[i-1] != '_'):
			opening = append(opening, i)
		case !isWordAt(s, i+1):
			closing = append(closing, i)
		}
	}
	for _, i := range pairUp(free, opening, closing) {
		restored[i] = '*'
	}
	guessed = string(restored) != s
	parts := strings.Split(string(restored), "`")
	for i := 0; i < len(parts); i += 2 {
		words := strings.Split(parts[i], " ")
		for k, word := range words {
			if guessed || isEscaped(word) {
				words[k] = markdown.Unescape(word)
			}
		}
		parts[i] = strings.Join(words, " ")
	}
	return strings.Join(parts, "`"), guessed
}

// wrappedName returns the length of a name between two marks at the start of s, or 0.
func wrappedName(s, mark string) int {
	if !strings.HasPrefix(s, mark) {
		return 0
	}
	end := len(mark)
	for isWordAt(s, end) || end > len(mark) && end < len(s) && (s[end] == '_' || s[end] == '-') && isWordAt(s, end+1) {
		end++
	}
	if end == len(mark) || !strings.HasPrefix(s[end:], mark) {
		return 0
	}
	return end + len(mark)
}

// nestedEnd returns where the "_*a, b*_" at s[i] ends, or 0. Prettier writes "*_a, b_*" so.
func nestedEnd(s string, i int) int {
	if !strings.HasPrefix(s[i:], "_*") || isWordAt(s, i-1) || !isWordAt(s, i+2) {
		return 0
	}
	star := i + 2 + strings.IndexAny(s[i+2:], "*`")
	if !strings.HasPrefix(s[star:], "*_") || !isWordAt(s, star-1) || isWordAt(s, star+2) {
		return 0
	}
	return star + 2
}

// pairUp returns the underscores that were stars. Emphasis takes two.
func pairUp(free, opening, closing []int) []int {
	switch last := len(free) - 1; {
	case len(free) == 0 && len(opening) > 0 && len(closing) > 0 && opening[0] < closing[0]:
		return []int{opening[0], closing[0]}
	case len(free)%2 == 0:
		return free
	case len(closing) > 0 && closing[len(closing)-1] > free[0]:
		return append(free, closing[len(closing)-1])
	case len(opening) > 0 && opening[0] < free[last]:
		return append(free, opening[0])
	default:
		return free[:last]
	}
}

// isEscaped tells Markdown's backslashes in a glob from those of a Windows path.
// A glob such as Dockerfile\* could be either, and is read as a path.
func isEscaped(glob string) bool {
	return strings.Contains(glob, "/") || strings.HasPrefix(strings.TrimPrefix(glob, "!"), `\`) ||
		strings.Contains(glob, `\_\`) || strings.Contains(glob, `.\*`) && !strings.HasPrefix(glob, `.\`)
}
