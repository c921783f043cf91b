package sift

import (
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"unicode"
)

// The layout of a model's weights: a bucket for each hashed term, then the traits of a sentence's wording, then its vector.
const (
	termBuckets = 1 << 15
	cueTraits   = 22 // the cues before verb, a bit each
	traits      = cueTraits + 8
	vectorStart = termBuckets + traits
)

// Features are what a model sees of a sentence's words.
type Features struct {
	Indexes []int32
	Values  []float32
	Prior   float64 // log odds, to which a model adds
}

func (f *Features) add(index int, value float64) {
	if value != 0 {
		f.Indexes = append(f.Indexes, int32(index))
		f.Values = append(f.Values, float32(value))
	}
}

// With returns the features and a sentence's vector together.
func (f Features) With(vector []float32) Features {
	f.Indexes = slices.Clip(f.Indexes)
	f.Values = slices.Clip(f.Values)
	for i, x := range vector {
		f.add(vectorStart+i, float64(x))
	}
	return f
}

func featuresOf(s sentence) Features {
	r := signalsOf(s.words)
	terms := termsOf(s.text)
	f := Features{Prior: priorOdds(s, r) / 2, Indexes: make([]int32, 0, len(terms)+12), Values: make([]float32, 0, len(terms)+12)}
	for _, term := range terms {
		f.add(int(term%termBuckets), 1/math.Sqrt(float64(len(terms))))
	}
	const scale = 0.3 // the size of a trait, relative to a term
	for bit := range cueTraits {
		f.add(termBuckets+bit, scale*float64(r.cues>>bit&1))
	}
	for i, has := range []bool{r.alwaysOrNever, r.imperative, r.requests, s.question} {
		if has {
			f.add(termBuckets+cueTraits+i, scale)
		}
	}
	f.add(vectorStart-4, scale*float64(min(r.generic, 3))/2)
	f.add(vectorStart-3, scale*float64(min(r.specific, 4))/2)
	f.add(vectorStart-2, scale*(math.Log(float64(min(len(s.text), 300)))-4))
	f.add(vectorStart-1, 1)
	return f
}

// termsOf returns the sorted hashes of a text's tokens, of their pairs, and of the start of each long one.
func termsOf(text string) (terms []uint32) {
	const stemLength = 5
	previous := crc32.ChecksumIEEE([]byte("^"))
	for _, token := range tokensOf(text) {
		terms = append(terms, crc32.ChecksumIEEE([]byte(token)), crc32.Update(previous, crc32.IEEETable, []byte(" "+token)))
		previous = terms[len(terms)-2]
		if len(token) > stemLength {
			if chars := []rune(token); len(chars) > stemLength {
				terms = append(terms, crc32.ChecksumIEEE([]byte(string(chars[:stemLength])+"~")))
			}
		}
	}
	terms = append(terms, crc32.Update(previous, crc32.IEEETable, []byte(" $")))
	slices.Sort(terms)
	return slices.Compact(terms)
}

// tokensOf returns a text's words in lower case. A question mark is one, and so is each character of East Asia's scripts.
func tokensOf(text string) (tokens []string) {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	start := -1
	for i, r := range text + " " {
		alone := r == '?' || r == '？' || isSyllable(r)
		inWord := !alone && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '\'' && start >= 0)
		if inWord && start < 0 {
			start = i
		} else if !inWord && start >= 0 {
			tokens = append(tokens, text[start:i])
			start = -1
		}
		if alone {
			tokens = append(tokens, string(r))
		}
	}
	return tokens
}

func isSyllable(r rune) bool {
	return r >= 0x1100 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
