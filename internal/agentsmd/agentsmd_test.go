package agentsmd

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "stet/internal/testing/seeded"
)

func mustParse(t interface{ Fatalf(string, ...any) }, text string) *document {
	d, err := parse(text)
	if err != nil {
		t.Fatalf("parse(%q): %v", text, err)
	}
	return d
}

func TestBlockComesOutAsItWentIn(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\n", "\r\n", "text", " ", "\xe9", "```", "~~~", "<!-- c -->", "see " + endMarker})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		d := mustParse(t, text)
		d.put("first")
		d = mustParse(t, d.String())
		d.put("second")
		if got := d.String(); strings.Contains(got, "first") || !strings.Contains(got, "second") {
			t.Fatalf("the block was not replaced in %q", got)
		}
		d = mustParse(t, d.String())
		if d.cut(); d.String() != text {
			t.Fatalf("got %q back", d.String())
		}
	})
}

func TestCut(t *testing.T) {
	const block = "<!-- stet:begin pad=2 tail=1 -->\nx\n" + endMarker + "\n"
	for name, tt := range map[string]struct{ text, want string }{
		"text added just below": {"above\n\n" + block + "below\n", "above\nbelow\n"},
		"padding since removed": {"above\n" + block, "above"},
		"doubled by a merge":    {"a\n\n" + block + "\nb\n\n" + block, "a\nb"},
		"shown in a fence":      {"```\n" + block + "```\n", "```\n" + block + "```\n"},
	} {
		d := mustParse(t, tt.text)
		if d.cut(); d.String() != tt.want {
			t.Errorf("%s: got %q, want %q", name, d.String(), tt.want)
		}
	}
}

func TestUnpairedMarkers(t *testing.T) {
	const begin = "<!-- stet:begin pad=1 tail=1 -->\n"
	for text, want := range map[string]string{
		"a\n" + begin + "mine\n":                     "line 2 has lost its end",
		begin + "mine\n" + begin + "x\n" + endMarker: "line 1 has lost its end",
		"mine\n" + endMarker:                         "line 2 ends a stet block that has no beginning",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("parse(%q) = %v, want %q", text, err, want)
		}
	}
}
