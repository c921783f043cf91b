package cluster

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "stet/internal/testing/seeded"
)

func TestShape(t *testing.T) {
	for text, want := range map[string]string{
		"Why did you touch src/a.go?":                           "why did you touch ?",
		"Don’t call parseAll, use `go run x` or read_one":       "don't call , use or",
		"see https://example.com/a and #12 at 3f2a9c1 --force":  "see and at",
		"fix this\n```go\nnot my words\n```\nand retry":         "fix this . and retry",
		"it broke\n2025-01-02 10:11:12 could not open the file": "it broke",
		"a.go:1:2: declared and not used\nagain?":               "again ?",
		"$ make all\nfatal: bad tree object":                    "",
	} {
		if got := shapeOf(text); got != want {
			t.Errorf("shapeOf(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSentence(t *testing.T) {
	for text, want := range map[string]string{
		"yes":                                  "yes",
		"Ok. Write the test first. Thanks":     "Write the test first.",
		"panic: oh no\nnever ignore errors":    "never ignore errors",
		"use tables, e.g. in a.go. Then stop.": "use tables, e.g. in a.go.",
	} {
		if got := Sentence(text); got != want {
			t.Errorf("Sentence(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSentenceIsVerbatim(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		". ", "\n", "`", "```", "e.g. ", "。", "run tests ", strings.Repeat("é", 200),
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		s := Sentence(text)
		if !strings.Contains(text, s) || !utf8.ValidString(s) || len(s) > maxQuote || (s == "") != (strings.TrimSpace(text) == "") {
			t.Fatalf("Sentence(%q) = %q", text, s)
		}
	})
}

func TestTypical(t *testing.T) {
	texts := []string{"add a test\n" + strings.Repeat("$ make\n", 99), "add a test", "Add a test!", "push", "add tests too"}
	members := []Member{{0, 1}, {0, 0.9}, {0, 0.8}, {1, 1}, {0, 0.7}}
	for n, want := range [][]int{nil, {1}, {1, 4}, {1, 4}} {
		if got := Typical(texts, members, 0, n); !slices.Equal(got, want) {
			t.Errorf("the %d most typical are %v, want %v", n, got, want)
		}
	}
}
