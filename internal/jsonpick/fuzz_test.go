package jsonpick

import (
	"bytes"
	"encoding/json"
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

// An object cut anywhere keeps the text members that came before the cut, and makes none up.
func FuzzParseStart(f *testing.F) {
	f.Add("a,}\"", "[{\\", 40)
	f.Fuzz(func(t *testing.T, first, second string, at int) {
		data, _ := json.Marshal(map[string]any{"a": []int{1}, "in": map[string]string{"x": first, "y": second}, "z": 1})
		whole, _ := Parse(data)
		ParseStart([]byte(first))
		start := data[:min(max(at, 0), len(data))]
		got, want := ParseStart(start).Object("in"), whole.Object("in")
		if bytes.Contains(start, []byte(`,"y":`)) && got.String("x") != want.String("x") || got.Raw("y") != nil && got.String("y") != want.String("y") {
			t.Errorf("%s gave %q and %q", start, got.Raw("x"), got.Raw("y"))
		}
	})
}
