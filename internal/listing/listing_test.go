package listing

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "stet/internal/testing/seeded"
)

func textOf(line Line) (text string) {
	for _, span := range line.Spans {
		text += span[1]
	}
	return text
}

func summary(lines []Line) string {
	var rows []string
	for _, line := range lines {
		rows = append(rows, fmt.Sprintf("%s/%d/%s", line.Kind, line.N, textOf(line)))
	}
	return strings.Join(rows, "|")
}

func TestHighlightingKeepsTheText(t *testing.T) {
	langs := append(slices.Sorted(maps.Keys(lexers())), "unknown")
	pieces := []string{"\n", "\r", " ", `"`, "'", "`", `\`, "/*", "*/", "//", "#", "<a", ">", "if", "f(", "1", "é", "\xff", "--", ": "}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		var got string
		for _, line := range Code(text+"\n", rapid.SampledFrom(langs).Draw(t, "lang")) {
			got += textOf(line) + "\n"
		}
		if got != text+"\n" {
			t.Fatalf("%q became %q", text, got)
		}
		ParseDiff(text, "x.go").Lines(true)
	})
}

func TestClasses(t *testing.T) {
	for lang, c := range map[string][2]string{
		"go":   {`return f("a//b", 2) // c`, `[[keyword return] [  ] [name f] [ (] [string "a//b"] [ , ] [number 2] [ ) ] [comment // c]]`},
		"SQL":  {`SELECT a FROM b`, `[[keyword SELECT] [  a ] [keyword FROM] [  b]]`},
		".yml": {`url: a#b # c`, `[[name url] [ : a#b ] [comment # c]]`},
	} {
		if got := fmt.Sprint(Code(c[0], lang)[0].Spans); got != c[1] {
			t.Errorf("%s: got %s", lang, got)
		}
	}
}

func TestDiffHeaders(t *testing.T) {
	d := ParseDiff(`diff --git a/old.sql b/new.sql
rename from old.sql
index 1..2 100644
--- a/old.sql
+++ b/new.sql	2026-01-01
@@ -1,2 +7,2 @@
--- a comment
 kept
+added
--- a/gone.go
+++ /dev/null
-x
`, "")
	const body = "|hunk/0/@@ -1,2 +7,2 @@|del/0/-- a comment|/7/kept|add/8/added|"
	if got := summary(d.Lines(true)); got != "file/0/new.sql"+body+"file/0/gone.go|del/0/x" {
		t.Errorf("named: %s", got)
	}
	if got := summary(d.Lines(false)); got != "file/0/File 1"+body+"file/0/File 2|del/0/x" {
		t.Errorf("blind: %s", got)
	}
}

func TestCompare(t *testing.T) {
	if got := summary(Compare("a\n-- b", "a\n++ c\n", "")); got != "hunk/0/@@ -1,2 +1,2 @@|/1/a|del/0/-- b|add/2/++ c" {
		t.Errorf("got %s", got)
	}
	if got := Compare("a", "a\n", "go"); len(got) != 0 {
		t.Errorf("equal texts differ: %v", got)
	}
}
