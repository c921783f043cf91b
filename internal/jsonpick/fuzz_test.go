package jsonpick

import (
	"bytes"
	"testing"

	"github.com/tailscale/hujson"
)

// Comments are found where hujson finds them, and no line moves.
func FuzzWithoutComments(f *testing.F) {
	for _, seed := range []string{"{\"a\": \"//\\\"/*\" /* b\r\n*/} // c\n", `[1/**/,/*/*/2]`, `"\`, "/*"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got := WithoutComments(data)
		if len(got) != len(data) || bytes.Count(got, []byte("\n")) != bytes.Count(data, []byte("\n")) {
			t.Fatalf("%q became %q", data, got)
		}
		want, err := hujson.Standardize(bytes.Clone(data))
		if err != nil {
			return
		}
		for i, c := range want {
			if got[i] != c && c != '\t' && (c != ' ' || got[i] != ',' || !endsList(want[i:])) {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}

// endsList finds where hujson has also blanked a trailing comma.
func endsList(rest []byte) bool { return bytes.IndexAny(bytes.TrimSpace(rest), "]}") == 0 }
