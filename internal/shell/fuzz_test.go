package shell

import (
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// A diff of two texts, in either form, reads as one write that turns the first into the second.
func FuzzPatch(f *testing.F) {
	f.Add("a\n-- x\nb\n", "a\n++ y\n@@ -1 +1 @@\nb")
	f.Add("*** End Patch\n\n", "*** Begin Patch\n*** Delete File: b\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		if before == after || before == "" || after == "" || !exact(before+after) || strings.ContainsAny(before+after, "\r\x00") || len(before+after) > 2000 {
			return
		}
		edits := func(patch string) *Text {
			got := ReadPatch(patch, Env{Dir: "/p"})
			if got.BadPatch || len(got.Writes) != 1 || got.Writes[0].Path != "/p/f" || got.Writes[0].Text == nil {
				t.Fatalf("%q reads as %+v", patch, got)
			}
			return got.Writes[0].Text
		}
		unified, err := udiff.ToUnified("a/f", "b/f", before, udiff.Lines(before, after), 2000)
		if err != nil {
			t.Fatal(err)
		}
		if got := edits(unified).Edits; len(got) != 1 || got[0].Old != before || got[0].New != after {
			t.Fatalf("%q reads as %+v", unified, got)
		}

		before, after = "first\n"+before+"\n", "first\n"+after+"\n"
		signed := func(sign, text string) string {
			return sign + strings.ReplaceAll(text[:len(text)-1], "\n", "\n"+sign) + "\n"
		}
		envelope := "*** Begin Patch\n*** Update File: f\n@@\n" + signed("-", before) + signed("+", after) + "*** End Patch\n"
		if got, fits := edits(envelope).Patched(before); !fits || got != after {
			t.Fatalf("%q gives %q", envelope, got)
		}
	})
}
