// Package listing turns code and diffs into highlighted lines, as data: it
// writes no markup, so text stays text.
//
// Start with [Code], [ParseDiff], [Compare] or [Between].
package listing

import (
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
)

// Past either bound the rest of a text is shown without colour.
const (
	maxColouredBytes = 256 << 10
	maxColouringTime = 2 * time.Second
)

// A Line is one row of a listing.
type Line struct {
	Kind  string `json:"kind,omitempty"` // "", or in a diff add, del, hunk or file
	N     int    `json:"n,omitempty"`    // its number, where that is known
	Spans []Span `json:"spans"`
}

// A Span is a class, which is empty for plain text, and the text that has it.
type Span [2]string

// Code highlights text in lang, a language's name or a file extension. One
// that is not known leaves the text plain.
func Code(text, lang string) []Line {
	text = strings.TrimSuffix(text, "\n")
	lines := []Line{{N: 1, Spans: []Span{}}}
	add := func(class, text string) {
		for i, part := range strings.Split(text, "\n") {
			if i > 0 {
				lines = append(lines, Line{N: len(lines) + 1, Spans: []Span{}})
			}
			line := &lines[len(lines)-1]
			if last := len(line.Spans) - 1; last >= 0 && line.Spans[last][0] == class {
				line.Spans[last][1] += part
			} else if part != "" {
				line.Spans = append(line.Spans, Span{class, part})
			}
		}
	}
	if lexer := lexerFor(lang); lexer != nil {
		deadline := time.Now().Add(maxColouringTime)
		next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text[:min(len(text), maxColouredBytes)])
		for err == nil && time.Now().Before(deadline) {
			token := next()
			rest, ok := strings.CutPrefix(text, token.Value)
			if token == chroma.EOF || !ok {
				break
			}
			add(classes[token.Type], token.Value)
			text = rest
		}
	}
	add("", text)
	return lines
}

var classes = map[chroma.TokenType]string{
	chroma.Comment:       "comment",
	chroma.Keyword:       "keyword",
	chroma.LiteralString: "string",
	chroma.LiteralNumber: "number",
	chroma.NameFunction:  "name",
}
