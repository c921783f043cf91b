package sift

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxWords bounds the work spent on one turn.
const maxWords = 400

// A sentence is a piece of the person's own prose.
type sentence struct {
	text     string
	words    []word
	question bool
}

// A word is in lower case and has no apostrophes.
type word struct {
	text  string
	name  bool // a path, an identifier, a number or a quotation
	opens bool // first after a comma, a colon or a dash
}

// A parsedTurn is a turn, less what was pasted into it.
type parsedTurn struct {
	sentences []sentence
	words     int

	headings int
}

func parse(text string) parsedTurn {
	var parsed parsedTurn
	fenced := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		fences := strings.Count(line, "```")
		switch {
		case line == "":
		case fences%2 == 1:
			if before, _, _ := strings.Cut(line, "```"); !fenced {
				parsed.addLine(before)
			}
			fenced = !fenced
		case !fenced && (strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "##")):
			parsed.headings++
		case fenced || isPasted(line):
			// Code, logs and quotations are not the person's words.
		default:
			parsed.addLine(line)
		}
		if parsed.words > maxWords {
			break
		}
	}
	return parsed
}

// isPasted reports whether a line looks like a machine's or another person's.
func isPasted(line string) bool {
	first := []rune(line[:min(len(line), 4)])[0]
	if strings.ContainsRune(">|<{}$+⎿⏺●❯", first) || first >= '─' && first <= '╿' {
		return true
	}
	for _, p := range [...]string{"//", "/*", "error:", "Error:", "warning:", "Warning:", "panic:", "fatal:", "hint:", "ERROR", "WARN", "FAIL", "--- "} {
		if strings.HasPrefix(line, p) {
			return true
		}
	}
	line = line[:min(len(line), 300)]
	prose := 0
	for i := range len(line) {
		if c := line[i]; c|0x20 >= 'a' && c|0x20 <= 'z' || c == ' ' || c >= 0x80 {
			prose++
		}
	}
	return prose*10 < len(line)*7 || strings.HasSuffix(line, "{") || strings.HasSuffix(line, ");")
}

func (parsed *parsedTurn) addLine(line string) {

	if mark, rest, ok := strings.Cut(line, " "); ok && len(mark) <= 3 &&
		(mark == "-" || mark == "*" || mark == "•" || len(mark) > 1 && strings.Trim(mark, "0123456789.)") == "") {
		line = rest // without the list's marker
	}
	var words []word
	start, at, opens := 0, 0, false
	flush := func() {
		if text := strings.TrimSpace(line[start:at]); len(words) > 0 {
			asks := strings.HasSuffix(strings.TrimRight(text, "!.) "), "?") || strings.HasSuffix(text, "？")
			parsed.sentences = append(parsed.sentences, sentence{text, words, asks})
		}
		words, start = nil, at
	}
	for at < len(line) && parsed.words <= maxWords {
		if r, size := utf8.DecodeRuneInString(line[at:]); unicode.IsSpace(r) {
			at += size
			continue
		}
		token := nextToken(line[at:])
		at += len(token)
		if w := newWord(token); w.text != "" {
			if words == nil {
				words = make([]word, 0, min(32, (len(line)-at)/4+2))
			}
			w.opens, opens = opens, false
			words = append(words, w)
			parsed.words++
		} else {
			opens = true
		}
		switch last, _ := utf8.DecodeLastRuneInString(token); {
		case strings.ContainsRune(",:;", last):
			opens = true
		case endsSentence(last):
			if t := strings.TrimPrefix(token, "("); t != "e.g." && t != "i.e." && t != "vs." {
				flush()
			}
		}
	}
	flush()
}

// nextToken returns the start of s up to a space outside quotation marks.
func nextToken(s string) string {
	from := 0
	for _, q := range [...][2]string{{"`", "`"}, {`"`, `"`}, {"“", "”"}} {
		if rest, ok := strings.CutPrefix(s, q[0]); ok {
			from = len(q[0]) + max(0, strings.Index(rest, q[1]))
		}
	}
	for i, r := range s[from:] {
		if unicode.IsSpace(r) {
			return s[:from+i]
		} else if r >= utf8.RuneSelf && endsSentence(r) { // such scripts put no space after it
			return s[:from+i+utf8.RuneLen(r)]
		}
	}
	return s
}

func endsSentence(r rune) bool {
	return r == '.' || r == '!' || r == '?' || r >= utf8.RuneSelf && unicode.Is(unicode.Sentence_Terminal, r)
}

func newWord(token string) word {
	core := strings.TrimFunc(token, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := strings.ContainsAny(token[:1], "`\"@") || strings.HasPrefix(token, "“") || strings.Contains(token, "/")
	lower := false
	for i := range len(core) {
		c := core[i]
		name = name || c == '/' || c == '_' || c == '.' || c == '(' || c >= '0' && c <= '9' || lower && c >= 'A' && c <= 'Z'
		lower = c >= 'a' && c <= 'z'
	}
	return word{text: strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(core), "'", ""), "’", ""), name: name}
}

func wordAt(words []word, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i].text
}

func oneOf(s string, list ...string) bool { return slices.Contains(list, s) }

func hasWord(words []word, list ...string) bool {
	return slices.ContainsFunc(words, func(w word) bool { return oneOf(w.text, list...) })
}
