package edits

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"stet/internal/shell"
)

// Claude is [Exact] with the liberties of Claude Code's Edit tool. Straight and
// curly quotes match each other, and the new text takes the file's curly ones.
// Deleting the end of a line deletes the line end too. With no old text, the
// new text is the whole file.
func Claude(text string, edits []shell.Edit) (_ string, applied bool) {
	text = withLF(text)
	for _, e := range edits {
		e.Old = withLF(e.Old)
		if e.Old == "" && strings.TrimSpace(text) == "" {
			text = e.New
			continue
		}
		if !strings.Contains(text, e.Old) {
			e = withFileQuotes(text, e)
		}
		if e.New == "" && !strings.HasSuffix(e.Old, "\n") && strings.Contains(text, e.Old+"\n") {
			e.Old += "\n"
		}
		if text, applied = Exact(text, []shell.Edit{e}); !applied {
			return "", false
		}
	}
	return text, true
}

// withFileQuotes restates an edit whose old text differs from the file's only in its quotes.
func withFileQuotes(text string, e shell.Edit) shell.Edit {
	before, _, found := strings.Cut(strings.Map(straight, text), strings.Map(straight, e.Old))
	if !found {
		return e
	}
	e.Old = string([]rune(text)[utf8.RuneCountInString(before):][:utf8.RuneCountInString(e.Old)])
	if strings.ContainsAny(e.Old, "“”") {
		e.New = curled(e.New, '"', '“', '”')
	}
	if strings.ContainsAny(e.Old, "‘’") {
		e.New = curled(e.New, '\'', '‘', '’')
	}
	return e
}

func straight(r rune) rune {
	switch r {
	case '“', '”':
		return '"'
	case '‘', '’':
		return '\''
	}
	return r
}

func curled(text string, quote, opening, closing rune) string {
	runes := []rune(text)
	for i, r := range runes {
		switch {
		case r != quote:
		case i == 0 || unicode.IsSpace(runes[i-1]) || strings.ContainsRune("([{—–", runes[i-1]):
			runes[i] = opening
		default:
			runes[i] = closing
		}
	}
	return string(runes)
}
