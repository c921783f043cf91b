// Package lexical tells a file's code from its comments and strings.
//
// Start with [Language], then [Scan]. It reads any text in one pass and parses
// nothing, so it is quick enough for the hook. A language is a list of forms.
package lexical

import (
	"math/bits"
	"path"
	"strings"
)

// A Kind is what a byte is part of. Quotes belong to their string, and markers to their comment.
type Kind = byte

// The kinds. What a string interpolates is code, and a regex literal is a string.
const (
	Code Kind = iota
	Comment
	String
)

// Language returns the language of a file, from its extension or else its #! line, or "".
func Language(name, text string) string {
	lang := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	if line, ok := strings.CutPrefix(text, "#!"); ok && lang == "" {
		line, _, _ = strings.Cut(line, "\n")
		for word := range strings.FieldsSeq(line) {
			lang = strings.TrimRight(path.Base(word), "0123456789.")
			if lang != "env" && !strings.HasPrefix(lang, "-") {
				break
			}
		}
	}
	if formsOf(lang) == nil {
		return ""
	}
	return lang
}

// Scan returns the kind of each byte of a text.
func Scan(lang, text string) []Kind {
	kinds := make([]Kind, len(text))
	scan(lang, text, kinds, 0)
	return kinds
}

// A form is one way to write a comment or a string.
type form struct {
	first string // the bytes that it can start with
	// read marks the form that starts at i and returns its end, or returns 0 if it is not there.
	read func(s *scanner, i int) int
}

type scanner struct {
	text           string
	kinds          []Kind
	forms          []form
	starts         [256]uint16 // for each byte, a bit for each form that can start with it
	depth          int
	heredocs       []quote // that begin on the next line
	failedSearches int     // searches for a heredoc's end that found none
}

// Bounds that keep a hostile text from taking the stack, or more than linear time.
const (
	maxDepth          = 200
	maxLookahead      = 1000
	maxFailedSearches = 50
)

func scan(lang, text string, kinds []Kind, depth int) {
	s := &scanner{text: text, kinds: kinds, depth: depth}
	s.use(formsOf(lang))
	for i := 0; i < len(text); {
		for i < len(text) && s.starts[text[i]] == 0 {
			i++
		}
		i = s.step(i)
	}
}

func (s *scanner) use(forms []form) {
	s.forms, s.starts = forms, [256]uint16{}
	for n, f := range forms {
		for _, c := range []byte(f.first) {
			s.starts[c] |= 1 << n
		}
	}
}

// step reads the form at i, or else one byte of code.
func (s *scanner) step(i int) int {
	end := 0
	s.depth++
	for set := s.starts[s.at(i)]; set != 0 && end <= i && s.depth < maxDepth; set &= set - 1 {
		end = s.forms[bits.TrailingZeros16(set)].read(s, i)
	}
	s.depth--
	return max(i+1, min(end, len(s.text)))
}

// interpolation reads the code after the bracket at i, and returns the offset after its partner.
// With format, a colon ends it too.
func (s *scanner) interpolation(i int, format bool) int {
	open := 1
	for i++; i < len(s.text); i = s.step(i) {
		switch c := s.text[i]; {
		case c == '(' || c == '{' || c == '[':
			open++
		case c == ')' || c == '}' || c == ']' || c == ':' && format && open == 1:
			open--
			if open == 0 {
				return i + 1
			}
		}
	}
	return len(s.text)
}

func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

func (s *scanner) has(i int, prefix string) bool {
	return i <= len(s.text) && strings.HasPrefix(s.text[i:], prefix)
}

func (s *scanner) ahead(i int) string {
	return s.text[min(i, len(s.text)):min(i+maxLookahead, len(s.text))]
}

// find returns the offset of the next sub, or the text's end.
func (s *scanner) find(i int, sub string) int {
	if n := strings.Index(s.text[min(i, len(s.text)):], sub); n >= 0 {
		return i + n
	}
	return len(s.text)
}

// mark gives a stretch of the text a kind, and returns its end. Copying a run is quicker than setting each byte.
func (s *scanner) mark(from, to int, kind Kind) int {
	to = min(to, len(s.text))
	const comments, quoted = "\x01\x01\x01\x01\x01\x01\x01\x01", "\x02\x02\x02\x02\x02\x02\x02\x02"
	run := comments + comments + comments + comments
	if kind == String {
		run = quoted + quoted + quoted + quoted
	}
	for from < to {
		from += copy(s.kinds[from:to], run)
	}
	return to
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' }

func isWord(c byte) bool { return isLetter(c) || c-'0' < 10 || c >= 0x80 }

func (s *scanner) wordAt(i int) string {
	end := i
	for isWord(s.at(end)) {
		end++
	}
	return s.text[min(i, len(s.text)):min(end, len(s.text))]
}

func (s *scanner) wordBefore(i int) string {
	start := i
	for isWord(s.at(start - 1)) {
		start--
	}
	return s.text[start:i]
}

// previous returns the offset of the last byte before i that is no space or comment, or -1.
func (s *scanner) previous(i int) int {
	for i--; i >= 0 && (s.text[i] <= ' ' || s.kinds[i] == Comment); {
		i--
	}
	return i
}

// expectsValue reports whether a value could start at i, where / and < are then no operators.
func (s *scanner) expectsValue(i int) bool {
	i = s.previous(i)
	switch c, before := s.at(i), s.at(i-1); {
	case i < 0:
		return true
	case s.kinds[i] == String:
		return false
	case isWord(c):
		word := s.wordBefore(i + 1)
		const beforeAValue = " and await case default delete do else elsif if in not of or return then throw typeof unless void when while yield "
		return s.at(i-len(word)) != '.' && strings.Contains(beforeAValue, " "+word+" ")
	case c == '+' || c == '-':
		return before != c
	case c == '!':
		return !isWord(before) && !isOneOf(before, ")]")
	default:
		return isOneOf(c, "(,=:[&|?{};*%>~^")
	}
}
