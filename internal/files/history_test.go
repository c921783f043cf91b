package files

import (
	"slices"
	"strings"
	"testing"
)

// File names that look like git's own fields are read as names, and output that is cut short adds no change.
func FuzzRawDiff(f *testing.F) {
	f.Add("1700000000", ":100644 100644 a b R100", uint16(40))
	f.Add("a\nb", " ", uint16(0))
	f.Fuzz(func(t *testing.T, from, to string, cut uint16) {
		if from == "" || to == "" || strings.Contains(from+to, "\x00") {
			return
		}
		out := "1700000000\x00\n:100644 100644 a b R090\x00" + from + "\x00" + to + "\x00:000000 100644 a b A\x00" + from + "\x00" +
			"1600000000\x00\n:100644 000000 a b D\x00" + to + "\x00"
		read := func(out string) (moves [][2]string) {
			for _, s := range parseSteps(out) {
				for _, c := range s.changes {
					moves = append(moves, [2]string{c.from, c.to})
				}
			}
			return moves
		}
		want := [][2]string{{from, to}, {"", from}, {to, ""}}
		if got := read(out); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		if got := read(out[:int(cut)%len(out)]); len(got) > 0 && !slices.Equal(got[:len(got)-1], want[:len(got)-1]) {
			t.Fatalf("cut short, got %q", got)
		}
	})
}
