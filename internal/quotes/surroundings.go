package quotes

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"stet/internal/english"
)

// A whole sentence can still say the opposite of what was meant, as under
// "Never do these:" or before "That is wrong." This file finds such text.

// widen returns the sentences around text[from:to], with the neighbours that bear on them.
func widen(text string, from, to int) (start, end int) {
	start, end = sentenceStart(text, from), sentenceEnd(text, to)
	if line := lineStart(text, start); leavesOpen(text[line:start]) {
		start = sentenceStart(text, line)
	}
	if leavesOpen(text[start:end]) {
		end = sentenceEnd(text, endOf(text, end, "\n"))
	}
	if start > 0 && !isListItem(strings.TrimSpace(text[start:])) {
		earlier := sentenceStart(text, start-1)
		before := strings.TrimSpace(text[earlier:start])
		isTitle := !strings.ContainsRune(".!。", lastRune(before)) && english.Negates(before)
		if isQuestion(before) || isRemark(before) || isTitle {
			start = earlier
		}
	}
	if end < len(text) && strings.ContainsRune(":：,", lastRune(text[:end])) { // a list follows
		end = endOf(text, skipSpace(text, end), "\n\n")
	}
	if end < len(text) {
		later := sentenceEnd(text, end+1)
		if after := strings.TrimSpace(text[end:later]); isQuestion(text[:end]) || !isListItem(after) && isRemark(after) {
			end = later
		}
	}
	return start, end
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func skipSpace(text string, at int) int {
	return len(text) - len(strings.TrimLeftFunc(text[at:], unicode.IsSpace))
}

// endOf returns where the next separator is, or the end of text.
func endOf(text string, at int, separator string) int {
	part, _, _ := strings.Cut(text[at:], separator)
	return at + len(part)
}

func isQuestion(sentence string) bool { return strings.ContainsRune("?？؟", lastRune(sentence)) }

// isRemark reports a sentence that means nothing without its neighbour. In any
// language, a sentence of one word counts.
func isRemark(sentence string) bool {
	return halfWords(strings.TrimRight(sentence, "。！")) <= 3 && strings.ContainsFunc(sentence, unicode.IsLetter) || english.IsRemark(sentence)
}

// leavesOpen reports whether text ends inside quotation marks or brackets.
func leavesOpen(text string) bool {
	open := 0
	for _, r := range text {
		if strings.ContainsRune("(«「„", r) || r == '“' && !strings.Contains(text, "„") {
			open++
		} else if strings.ContainsRune(")»」”“", r) {
			open = max(0, open-1)
		}
	}
	return open > 0 || strings.Count(text, `"`)%2 == 1 || strings.Count(text, "`")%2 == 1
}

// leadIn returns the text that introduces the sentence at an offset: its heading,
// and the start of its list or paragraph.
func leadIn(text string, at int) string {
	at = skipSpace(text, at)
	lead := listLeadIn(text, at)
	if lead == "" {
		lead = colonLeadIn(text[:at])
	}
	for _, line := range slices.Backward(strings.Split(text[:at], "\n")) {
		if strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") {
			return shorten(line) + " " + strings.TrimPrefix(lead, line)
		}
	}
	return lead
}

// colonLeadIn returns the words before the first colon of the last paragraph, or before one that opens it.
func colonLeadIn(text string) string {
	text = strings.ReplaceAll(text, ":\n\n", ":\n")
	if i := strings.LastIndex(text, "\n\n"); i >= 0 {
		text = text[i:]
	}
	for i, r := range text {
		if r == '：' || r == ':' && (strings.HasPrefix(text[i:], ": ") || strings.HasPrefix(text[i:], ":\n")) {
			return shorten(text[sentenceStart(text, i):i]) + ": " + gap
		}
	}
	return ""
}

// listLeadIn returns the items and the sentence that the list item at an offset is under.
func listLeadIn(text string, at int) string {
	indentOf := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	lines := strings.Split(text[:endOf(text, at, "\n")], "\n")
	n := len(lines) - 1
	for n > 0 && lines[n] != "" && !isListItem(strings.TrimSpace(lines[n])) { // an item may run over lines
		n--
	}
	if !isListItem(strings.TrimSpace(lines[n])) {
		return ""
	}
	indent, lead := indentOf(lines[n]), ""
	if item := len(strings.Join(lines[:n], "\n")); item < at {
		lead = colonLeadIn(text[item:at])
	}
	for _, above := range slices.Backward(lines[:n]) {
		words := strings.TrimSpace(above)
		switch item := isListItem(words); {
		case words == "", words == gap, item && indentOf(above) >= indent, !item && indentOf(above) > indent:
		case item:
			indent, lead = indentOf(above), shorten(words)+" "+lead
		default:
			return shorten(words[sentenceStart(words, len(words)-1):]) + " " + lead
		}
	}
	return lead
}

// remarkAfterList returns what is said of the whole list that goes on at an offset, such as "Do none of these."
func remarkAfterList(text string, at int) string {
	from := skipSpace(text, at)
	if !isListItem(text[from:]) {
		return ""
	}
	for isListItem(text[from:]) {
		from = skipSpace(text, endOf(text, from, "\n"))
	}
	if from < len(text) {
		if after := text[from:sentenceEnd(text, from+1)]; isRemark(after) {
			return gap + " " + after
		}
	}
	return ""
}
