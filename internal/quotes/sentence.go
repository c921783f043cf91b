package quotes

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"stet/internal/markdown"
	"stet/internal/plain"
)

// A quote can be clipped to say the opposite: "use tabs" out of "never use
// tabs". So it is widened to its sentences, and wherever the end of a sentence
// is in doubt, the text on both sides is taken.

// sentencesWith returns, on one line, the sentences of text that hold words.
func sentencesWith(text, words string) (string, bool) {
	text = withoutPasted(text)
	from, to, found := locate(text, words)
	if !found {
		return "", false
	}
	start, end := widen(text, from, to)
	whole := shorten(text[start:from]) + text[from:to] + shorten(text[to:end])
	return plain.Line(leadIn(text, start) + " " + whole + " " + remarkAfterList(text, end)), true
}

// gap stands for text that is left out.
const gap = "[…]"

// withoutPasted leaves a gap for blocks of code, quoted lines and what the
// client marks as pasted, which are someone else's words.
func withoutPasted(text string) string {
	var own, rest strings.Builder
	for marked := true; marked; {
		var before string
		before, text, marked = strings.Cut(text, "<pasted_content")
		if marked {
			before += gap
			_, text, _ = strings.Cut(text, "</pasted_content")
			_, text, _ = strings.Cut(text, ">")
		}
		rest.WriteString(before)
	}
	var open markdown.Fence
	inGap := false
	for line := range strings.Lines(rest.String()) {
		pasted := open != ""
		if open.ClosedBy(line) {
			open = ""
		} else if !pasted {
			open = markdown.OpenFence(line)
		}
		pasted = pasted || open != "" || strings.HasPrefix(strings.TrimSpace(line), ">")
		if !pasted {
			own.WriteString(strings.TrimRightFunc(line, unicode.IsSpace) + "\n")
		} else if !inGap {
			own.WriteString(gap + "\n")
		}
		inGap = pasted
	}
	return strings.TrimSpace(own.String())
}

func fold(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case strings.ContainsRune("\"`‘’“”", r):
		return '\''
	}
	return unicode.ToLower(r)
}

// folded is the form in which words are compared. An agent may put them in quotation marks, or end them with a stop.
func folded(words string) string {
	return strings.Trim(strings.Join(strings.Fields(strings.Map(fold, words)), " "), "' .!,。")
}

// locate finds words in text, as whole words.
func locate(text, words string) (from, to int, found bool) {
	var all strings.Builder
	var offsets []int // in text, of each byte of all
	var last rune
	for i, r := range text {
		r = fold(r)
		if r != ' ' || last != ' ' {
			n, _ := all.WriteRune(r)
			offsets = append(offsets, slices.Repeat([]int{i}, n)...)
		}
		last = r
	}
	offsets = append(offsets, len(text))
	want, have := folded(words), all.String()
	for at := 0; want != ""; at++ {
		i := strings.Index(have[at:], want)
		if i < 0 {
			break
		}
		at += i
		if !splitsWord(have, at) && !splitsWord(have, at+len(want)) {
			return offsets[at], offsets[at+len(want)], true
		}
	}
	return 0, 0, false
}

// unspaced reports a letter of a script that puts no spaces between words.
func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func splitsWord(text string, at int) bool {
	inWord := func(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unspaced(r) }
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return inWord(before) && inWord(after)
}

// meansSomething accepts three words, or two that are all of their sentence.
func meansSomething(words, sentence string) bool {
	halves := halfWords(words)
	return halves >= 6 || halves >= 4 && folded(words) == folded(sentence)
}

// halfWords counts two for a word, and one for a letter of an unspaced script.
func halfWords(text string) (halves int) {
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsFunc(word, unspaced) {
			halves += utf8.RuneCountInString(word)
		} else if strings.ContainsFunc(word, unicode.IsLetter) {
			halves += 2
		}
	}
	return halves
}

func sentenceStart(text string, at int) int {
	for at > 0 && !endsSentence(text, at) {
		at--
	}
	return at
}

func sentenceEnd(text string, at int) int {
	for at < len(text) && !endsSentence(text, at) {
		at++
	}
	return at
}

// endsSentence reports whether one sentence surely ends at an offset.
func endsSentence(text string, at int) bool {
	if !utf8.RuneStart(text[at]) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	if strings.ContainsRune("。！？", last) {
		return true
	}
	if !unicode.IsSpace(after) || unicode.IsSpace(last) {
		return false
	}
	rest := strings.TrimLeftFunc(text[at:], unicode.IsSpace)
	next, _ := utf8.DecodeRuneInString(rest)
	lineEnds := strings.Count(text[at:len(text)-len(rest)], "\n")
	switch {
	case rest == "":
		return true
	case last == ':' || last == ',' || last == '：':
		return lineEnds > 0 && isListItem(rest) // which gets it back as its lead-in
	case lineEnds > 1, lineEnds == 1 && isListItem(rest), strings.ContainsRune("!?؟।", last):
		return true
	case last != '.':
		return false
	}
	// A stop may close an abbreviation or a list's number, or be one of three.
	word := text[strings.LastIndexFunc(text[:at], unicode.IsSpace)+1 : at-1]
	letters := utf8.RuneCountInString(word)
	dotted := strings.HasSuffix(word, ".") || letters <= 3 && strings.Contains(word, ".")
	return !dotted && letters > 1 && (letters > 3 || !unicode.IsLower(next)) && !isListItem(word+". ")
}

func isListItem(line string) bool {
	marker, _, spaced := strings.Cut(line[:min(len(line), 8)], " ")
	number := strings.TrimRight(marker, ".)")
	return spaced && (slices.Contains([]string{"-", "*", "+", "•"}, marker) || number != marker && number != "" && strings.Trim(number, "0123456789") == "")
}

// shorten cuts the middle out of the long rest of a sentence. A negation stands at its start, or beside the quote.
func shorten(text string) string {
	const keep = 200
	runes := []rune(text)
	if len(runes) <= 2*keep {
		return text
	}
	return string(runes[:keep]) + " " + gap + " " + string(runes[len(runes)-keep:])
}
