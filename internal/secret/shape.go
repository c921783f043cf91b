package secret

import (
	"math/bits"
	"strings"
)

func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }
func isDigit(c byte) bool { return c-'0' < 10 }

// containsFold reports whether s contains a lower-case word, in any case.
func containsFold(s, word string) bool {
	for i := 0; i+len(word) <= len(s); i++ {
		if s[i]|0x20 == word[0]|0x20 && strings.EqualFold(s[i:i+len(word)], word) {
			return true
		}
	}
	return false
}

// hasBothCasesAndDigit reports whether s has both cases and a digit, which a hash in hex does not.
func hasBothCasesAndDigit(s string) bool {
	var lower, upper, digit bool
	for i := range len(s) {
		lower, upper, digit = lower || isLower(s[i]), upper || isUpper(s[i]), digit || isDigit(s[i])
	}
	return lower && upper && digit
}

// looksRandom reports whether s looks drawn at random: little of it can be pronounced.
// Entropy by character cannot tell that, since a long name scores as high as a short key.
func looksRandom(s string) bool {
	var letters, digits, numbers, spoken, words int
	for i := 0; i < len(s); {
		start := i
		for i < len(s) && isUpper(s[i]) {
			i++
		}
		if i-start > 1 && i < len(s) && isLower(s[i]) {
			i-- // the last capital opens the next word
		} else {
			for i < len(s) && isLower(s[i]) {
				i++
			}
		}
		if i == start {
			if isDigit(s[i]) {
				digits++
				if i == 0 || !isDigit(s[i-1]) {
					numbers++
				}
			}
			i++
			continue
		}
		letters, words = letters+i-start, words+1
		if pronounceable(s[start:i]) {
			spoken += i - start
		}
	}
	if digits == 0 { // then only frequent changes of case tell it from an abbreviation
		return words >= 4 && letters < words*4 && (spoken*2 < letters || words >= 8 && spoken*6 < letters*5)
	}
	return letters > 0 && spoken*5 < (letters+digits)*3 || numbers >= 3 && words >= 3 && !strings.ContainsAny(s, "-_./")
}

func pronounceable(word string) bool {
	vowels, consonants := 0, 0
	for i := range len(word) {
		switch word[i] | 0x20 {
		case 'a', 'e', 'i', 'o', 'u', 'y':
			vowels, consonants = vowels+1, 0
		case 'j', 'q', 'z':
			consonants += 3
		default:
			consonants++
		}
		if consonants > 4 {
			return false
		}
	}
	return len(word) >= 3 && vowels*5 >= len(word)
}

// isPlaceholder reports whether s only shows where a credential would go.
func isPlaceholder(s string) bool {
	var seen uint64
	for i := range len(s) {
		seen |= 1 << (s[i] % 64)
	}
	for _, word := range [...]string{"xxxxx", "****", "...", "example", "placeholder", "redacted", "changeme", "your_", "your-", "dummy", "_here", "-here"} {
		if containsFold(s, word) {
			return true
		}
	}
	return bits.OnesCount64(seen) < 3
}

// isReference reports whether a value names a variable or a file.
func isReference(s string) bool {
	switch s[0] {
	case '<', '{', '[':
		return true
	case '$', '%', '@', '#':
		return len(s) > 1 && (s[1] == '{' || s[1] == '(') || !hasBothCasesAndDigit(s)
	case '/', '~', '.':
		return !hasBothCasesAndDigit(s) || !looksRandom(s)
	}
	if last := strings.LastIndexByte(s, '.'); last > 0 && (containsFold(s[last:], "passw") || containsFold(s[last:], "secret") || containsFold(s[last:], "token")) {
		return true
	}
	return strings.Contains(s, "_") && strings.Trim(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

// isStockPassword reports whether a password is one that manuals use.
func isStockPassword(s string) bool {
	switch strings.ToLower(s) {
	case "password", "pass", "passwd", "pwd", "secret", "token", "mypassword", "mysecretpassword", "yourpassword",
		"test", "postgres", "root", "admin", "guest", "dev", "bar", "x-oauth-basic":
		return true
	}
	return false
}

func isUUID(s string) bool {
	return len(s) == 36 && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' && strings.Trim(s, "0123456789abcdefABCDEF-") == ""
}
