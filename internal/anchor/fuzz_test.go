package anchor

import (
	"strings"
	"testing"
)

// Any piece of a file is found in it, no later than its own line, however many searches came before.
func FuzzFindsAPiece(f *testing.F) {
	f.Add("package a\r\n\n", "func roundTax(cents, rate int) {", "\n}\n")
	f.Fuzz(func(t *testing.T, before, piece, after string) {
		data := []byte(before + piece + after)
		text := &Text{read: true, raw: data, squeezed: squeeze(nil, data)}
		want := len(squeeze(nil, []byte(piece))) > 0
		for range 40 {
			if text.Has([]byte(piece)) != want {
				t.Fatalf("search %d for %q in %q is wrong", text.queries, piece, data)
			}
		}
		if line := text.line(piece); want && (line < 1 || line > 1+strings.Count(before+piece, "\n")) {
			t.Fatalf("%q is on line %d of %q", piece, line, data)
		}
	})
}
