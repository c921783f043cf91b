package markdown

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Text ends in a fence just when a renderer takes what follows it for code.
func FuzzFence(f *testing.F) {
	for _, seed := range []string{"```", "```go\n```", "````\n```", "```\n````", "~~~ `a`", "```a```", "~~~\n```", "```\n```go", "``", "`~~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, start string) {
		if strings.Trim(start, "`~ago \n") != "" || strings.Contains("\n"+start, "\n ") { // no lists, quotes or indented code
			return
		}
		page := goldmark.DefaultParser().Parse(text.NewReader([]byte(start + "\n\nafter\n")))
		if want := page.LastChild().Kind() == ast.KindFencedCodeBlock; EndsInFence(start) != want {
			t.Errorf("%q: want %t", start, want)
		}
	})
}
