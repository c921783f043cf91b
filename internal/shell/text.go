package shell

import (
	"strings"
)

// known reports whether the command shows all of s.
func known(s string) bool { return !strings.Contains(s, hole) }

// exact reports whether s is known, and is neither a pattern nor a temporary name.
func exact(s string) bool { return !strings.Contains(s, marks) }

// unmarkWild makes wildcards ordinary characters.
func unmarkWild(s string) string { return strings.ReplaceAll(s, wild, "") }

// has reports whether word is in a list separated by spaces.
func has(list, word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for end := 0; ; {
		i := strings.Index(list[end:], word)
		if i < 0 {
			return false
		}
		i += end
		end = i + len(word)
		if (i == 0 || list[i-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isNumber(s string) bool {
	return s != "" && strings.TrimLeft(s, "0123456789") == ""
}

// at returns list[i], or "" if there is none.
func at(list []string, i int) string {
	if i < 0 || i >= len(list) {
		return ""
	}
	return list[i]
}

// from returns list without its first n items.
func from(list []string, n int) []string { return list[min(n, len(list)):] }
