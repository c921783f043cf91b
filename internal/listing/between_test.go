package listing

import (
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"
)

func TestBetween(t *testing.T) {
	const gap = "hunk/0/⋯|"
	for name, c := range map[string][3]string{
		"one line, two ways": {"@@ -4,2 +4,2 @@\n k\n-x\n+a", "@@ -5 +5 @@\n-x\n+b", gap + "/0/k|del/0/a|add/0/b"},
		"different places":   {"@@ -1 +1 @@\n-x\n+a", "@@ -9 +9 @@\n-y\n+b", gap + "del/0/a|add/0/x|" + gap + "del/0/y|add/0/b"},
		"only more context":  {"@@ -1,2 +1,2 @@\n k\n-x\n+a", "@@ -2 +2 @@\n-x\n+a", ""},
		"typed, unaligned":   {" k\n-x\n+a", "-x\n+b", gap + "del/0/k|del/0/a|add/0/b"},
		"same over another":  {"-x\n+a", "-y\n+a", gap + "del/0/a|add/0/x|" + gap + "del/0/y|add/0/a"},
		"a file more":        {"--- a/p\n+++ b/p\n+a", "--- a/q\n+++ b/q\n+b\n--- a/p\n+++ b/p\n+a", "file/0/File 2|" + gap + "add/0/b"},
	} {
		if got := summary(Between(ParseDiff(c[0], ""), ParseDiff(c[1], ""))); got != c[2] {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestBetweenAccountsForEveryLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "d\n"}), 1, 40).Draw(t, "original")
		surplus := map[string]int{} // of each line, in the second result over the first
		diff := func(sign int) Diff {
			at := rapid.IntRange(0, len(original)-1).Draw(t, "at")
			result := strings.Join(original[:at], "") + rapid.SampledFrom([]string{"", "x\n", "y\nx\n"}).Draw(t, "new") + strings.Join(original[at+1:], "")
			for line := range strings.FieldsSeq(result) {
				surplus[line] += sign
			}
			return ParseDiff(udiff.Unified("f", "f", strings.Join(original, ""), result), "")
		}
		for _, line := range Between(diff(-1), diff(+1)) {
			surplus[textOf(line)] -= map[string]int{"add": 1, "del": -1}[line.Kind]
		}
		for line, n := range surplus {
			if n != 0 {
				t.Fatalf("%q is out by %d", line, n)
			}
		}
	})
}
