package listing

import (
	"strings"
	"testing"

	"stet/internal/plain"
)

// Each line of a diff that is not a file's header is shown, with its own text.
func FuzzDiff(f *testing.F) {
	f.Add("diff --git a/a.go b/a.go\nindex 1..2\n--- a/a.go\n+++ b/a.go\n@@ -1 +1,2 @@\n-a := `\n+b /*\n\n\\ No newline\n--- b.txt\n+++ b.txt\n+c")
	f.Fuzz(func(t *testing.T, text string) {
		d := ParseDiff(plain.Text(text), "")
		if same := Between(d, d); len(same) > 0 {
			t.Fatalf("differs from itself: %v", same)
		}
		var got, want []string
		for _, line := range d.Lines(true) {
			var shown strings.Builder
			for _, span := range line.Spans {
				shown.WriteString(span[1])
			}
			if line.Kind != "file" {
				got = append(got, shown.String())
			}
		}
		for _, file := range d {
			want = append(want, file.Lines...)
		}
		if len(got) != len(want) {
			t.Fatalf("shows %q of %q", got, want)
		}
		for i := range want {
			if got[i] != want[i] && (want[i] == "" || got[i] != want[i][1:]) {
				t.Fatalf("shows %q for %q", got[i], want[i])
			}
		}
	})
}
