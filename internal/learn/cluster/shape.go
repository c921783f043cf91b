package cluster

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxRead  = 32 << 10 // bytes of a turn that are searched for prose
	maxWords = 60       // people say what they want first
)

// shapeOf keeps a text's way of asking and drops its subject: paths, identifiers,
// code, URLs, numbers and pasted output. What is left is lower-case words, with
// ".", "?" or "," standing alone after a clause. It is empty if there is no prose.
func shapeOf(text string) string {
	var out []string
	for _, line := range prose(text) {
		out = appendWords(out, line)
		if len(out) >= maxWords {
			out = out[:maxWords]
			break
		}
		out = appendMark(out, ".")
	}
	return strings.TrimSuffix(strings.Join(out, " "), " .")
}

// prose returns the lines that the person wrote rather than pasted, verbatim.
func prose(text string) []string {
	var lines []string
	fence := ""
	for line := range strings.Lines(cut(text, maxRead)) {
		line = strings.TrimSpace(line)
		if fence != "" {
			if strings.Contains(line, fence) {
				fence = ""
			}
			continue
		}
		for _, f := range []string{"```", "~~~", `"""`} {
			if strings.Count(line, f)%2 == 1 {
				line = strings.TrimSpace(line[:strings.LastIndex(line, f)])
				fence = f
				break
			}
		}
		if line != "" && !isPasted(line) {
			lines = append(lines, line)
			if len(lines) == maxWords {
				break
			}
		}
	}
	return lines
}

// cut shortens s to at most n bytes, between characters.
func cut(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

var outputStarts = []string{
	"$ ", "> ", "❯", "➜", "⎿", "⏺", "│", "|", "===", "---", "+++", "@@", "//", "/*", "{", "}", "<",
	"error:", "Error:", "fatal:", "panic:", "warning:", "Warning:", "hint:", "Traceback (", "File \"",
	"goroutine ", "npm ERR", "diff --git", "FAIL", "PASS", "ERROR", "WARN", "INFO", "DEBUG",
	"[ERROR", "[WARN", "[INFO", "[DEBUG",
}

// isPasted reports whether a line looks like code or a program's output.
func isPasted(line string) bool {
	for _, start := range outputStarts {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	if strings.HasSuffix(line, "{") || strings.HasSuffix(line, ");") {
		return true
	}
	fields := strings.Fields(cut(line, 400))
	if len(fields) == 0 {
		return true
	}
	for i, f := range fields[:min(3, len(fields))] {
		// A time of day, a file:line:column or an assignment opens the line.
		located := strings.Count(f, ":") >= 2 && strings.ContainsAny(f, "0123456789") && !strings.Contains(f, "://")
		if located && (i == 0 || unicode.IsDigit(rune(f[0]))) || f == ":=" || f == "=" && i == 1 {
			return true
		}
	}
	words := 0
	for _, f := range fields {
		if isWord(trimPunctuation(f)) {
			words++
		}
	}
	return words == 0 || words < 4 && len(fields) > 3*words+1
}

// unspaced reports whether r belongs to a script that puts no spaces between words.
func unspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// trimPunctuation is a field without the punctuation around it.
func trimPunctuation(field string) string {
	return strings.TrimFunc(strings.TrimPrefix(field, "..."), func(r rune) bool {
		return strings.ContainsRune(`,;:!?"'“”‘’()[]*…¿¡。？！、，`, r) || r > 0x2000 && unicode.IsSymbol(r)
	})
}

// isWord tells a word of a language from a name in a program.
func isWord(s string) bool {
	s = strings.TrimRight(s, `.)"'`)
	if strings.ContainsFunc(s, unspaced) {
		return true
	}
	if s == "" || len(s) > 40 || s[0] == '-' {
		return false
	}
	lower := false
	for _, r := range s {
		switch {
		case unicode.IsUpper(r) && lower:
			return false
		case unicode.IsLetter(r) || unicode.IsMark(r):
			lower = unicode.IsLower(r)
		case r != '\'' && r != '’' && r != '-':
			return false
		}
	}
	return strings.Count(s, "-") < 2
}

// appendWords appends the words and marks of one line of prose.
func appendWords(out []string, line string) []string {
	for field := range strings.FieldsSeq(spaceOut(withoutCode(cut(line, 2000)))) {
		if w := trimPunctuation(field); isWord(w) && !strings.HasSuffix(field, "()") {
			w = strings.TrimRight(w, `.)"'`)
			out = append(out, strings.ReplaceAll(strings.ToLower(w), "’", "'"))
		}
		switch last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(field, `)"'*`)); last {
		case '?', '？':
			out = appendMark(out, "?")
		case '.', '!', '。', '！':
			out = appendMark(out, ".")
		case ',', ';', ':', '、', '，':
			out = appendMark(out, ",")
		}
	}
	return out
}

func appendMark(out []string, mark string) []string {
	if len(out) == 0 || isMark(out[len(out)-1]) {
		return out
	}
	return append(out, mark)
}

func isMark(s string) bool { return s == "." || s == "?" || s == "," }

// withoutCode drops what stands between backticks.
func withoutCode(line string) string {
	parts := strings.Split(line, "`")
	var kept []string
	for i, p := range parts {
		if i%2 == 0 || i == len(parts)-1 {
			kept = append(kept, p)
		}
	}
	return strings.Join(kept, " ")
}

// spaceOut makes a word of each character of an unspaced script.
func spaceOut(line string) string {
	if !strings.ContainsFunc(line, unspaced) {
		return line
	}
	var b strings.Builder
	for _, r := range line {
		if unspaced(r) {
			b.WriteString(" " + string(r) + " ")
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
