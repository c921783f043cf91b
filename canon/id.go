package canon

import (
	"math/rand/v2"
	"strings"
)

// Ids have no vowels, so they spell nothing, and open with a letter, so they
// are never taken for a number.
const (
	idLength        = 6
	derivedIDLength = 10
	maxIDLength     = 32
	idLetters       = "bcdfghjkmnpqrstvwxz"
	idAlphabet      = idLetters + "23456789"
)

func encodeID(n uint64, length int) string {
	id := make([]byte, length)
	for i, from := 0, idLetters; i < length; i, from = i+1, idAlphabet {
		id[i] = from[n%uint64(len(from))]
		n /= uint64(len(from))
	}
	return string(id)
}

// IDFor returns the same id for the same text in every clone.
func IDFor(text string) string { return digest(text, 8) }

func randomID() string { return encodeID(rand.Uint64(), idLength) }

// digest is part of the file format: it names entries that have no id yet.
func digest(s string, length int) string { return encodeID(fnv(s), length) }

// fnv is 64-bit FNV-1a, over strings or bytes without a copy.
func fnv[T string | []byte](s T) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

func isID(s string) bool {
	return s != "" && len(s) <= maxIDLength && s[0] >= 'a' && strings.TrimLeft(s, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}
