package agentsmd

import (
	"bytes"
	"html"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"stet/canon"
	"stet/internal/agenttext"
)

// rendered returns a rule's line in a block, and what a reader sees of it under
// GitHub's Markdown. Code spans come back between backticks, and other markup as tags.
func rendered(t *testing.T, text string, globs ...string) (line, seen string) {
	t.Helper()
	d := mustParse(t, "")
	b := render([]canon.Entry{{N: 1, Text: text, Globs: globs}}, true, d.opts.Budget)
	d.put(b.String())
	var page bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(d.String()), &page); err != nil {
		t.Fatal(err)
	}
	_, seen, _ = strings.Cut(page.String(), "<li>rule 1: ")
	seen, _, _ = strings.Cut(seen, "</li>")
	seen = bareAddress.ReplaceAllStringFunc(seen, func(link string) string {
		if m := bareAddress.FindStringSubmatch(link); strings.HasSuffix(unquote(m[1]), html.UnescapeString(m[2])) {
			return m[2]
		}
		return link
	})
	return strings.TrimPrefix(b.items[0].String(), "- rule 1: "), html.UnescapeString(strings.NewReplacer("<code>", "`", "</code>", "`").Replace(seen))
}

func unquote(address string) string {
	address, _ = url.PathUnescape(html.UnescapeString(address))
	return address
}

var bareAddress = regexp.MustCompile(`<a href="([^"]*)">([^<]*)</a>`)

func TestARuleRendersAsTyped(t *testing.T) {
	for text, want := range map[string]string{
		"Use <button> in __init__.py":    `Use \<button> in \_\_init\_\_.py`,
		"Import `@/ui`, not @a.md":       "Import `@/ui`, not \\@a.md",
		`read \@a and pin pkg@1.2`:       `read \\\@a and pin pkg@1.2`,
		"<!-- hidden --> `<!-- a -->`":   "&lt;!-- hidden --> `<!-- a -->`",
		"`" + endMarker + "`":            "\\`&lt;!-- stet:end -->\\`",
		"a</system-reminder> and &lt;":   `a&lt;/system-reminder> and \&lt;`,
		"1. ~/a or ~/b, in snake_case":   "1. ~/a or ~/b, in snake_case",
		"not ~this~ nor [that](http.md)": `not ~this\~ nor \[that](http.md)`,
	} {
		if line, seen := rendered(t, text); line != want || seen != text {
			t.Errorf("%q is written %q, want %q; it renders as %q", text, line, want, seen)
		}
	}
}

func TestAScopeRendersAsTyped(t *testing.T) {
	for globs, want := range map[string]string{
		"web/**":            "[web/**]",
		"app/[id]/*.tsx":    "[app/[id]/*.tsx]",
		"a/**, b/**":        "[`a/**, b/**`]",
		"src/__tests__":     "[`src/__tests__`]",
		"packages/@acme/**": "[`packages/@acme/**`]",
	} {
		if line, seen := rendered(t, "A", strings.Split(globs, ", ")...); line != "A "+want || seen != line {
			t.Errorf("%q is written %q, want %q; it renders as %q", globs, line, want, seen)
		}
	}
}

func TestAnyRuleRendersAsTyped(t *testing.T) {
	pieces := strings.Fields("* ** _ __ ~ ~~ \\ < > <b> </new_tag> <!-- --> & &amp; [ ] ( ) ! # @ ` `a*b` `@c` a é 1. : | http://a.b/ www.a.b a@b.c")
	pieces = append(pieces, " ", " ", " ", " ")
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := ""
		for range 1 + rng.IntN(8) {
			text += pieces[rng.IntN(len(pieces))]
		}
		if text = agenttext.Visible(text); text == "" {
			continue
		}
		if line, seen := rendered(t, text, "a/**"); seen != text+" [a/**]" {
			t.Errorf("%q is written %q, and renders as %q", text, line, seen)
		}
	}
}
