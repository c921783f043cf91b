package git

import (
	"bufio"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// Any file name is read as a name, and output that is cut short gives an error or the changes before the cut.
func FuzzDiffIndex(f *testing.F) {
	f.Add("a.go", ":100644 100644 a b R100", uint16(60))
	f.Add("sub/a\nb", " ", uint16(0))
	f.Add("x\x00y\x00", "", uint16(0))
	f.Fuzz(func(t *testing.T, from, to string, cut uint16) {
		if changed, _, err := parseDiffIndex(from, to); err == nil && 2*len(changed) > strings.Count(from, "\x00") {
			t.Fatalf("%q has no room for %q", from, changed)
		}
		if from == "" || to == "" || strings.Contains(from+to, "\x00") {
			return
		}
		record := func(meta string, names ...string) string {
			return meta + "\x00sub/" + strings.Join(names, "\x00sub/") + "\x00"
		}
		out := record(":100644 100755 a b R090", from, to) + record(":000000 120000 0 c A", to) + record(":100644 000000 d 0 D", to) +
			record(":120000 100644 e f T", from) + record(":100644 100644 g h M", to)
		want := []Version{{Path: to, Blob: "b", OldPath: from, OldBlob: "a"}, {Path: from, Blob: "f"}, {Path: to, Blob: "h", OldPath: to, OldBlob: "g"}}
		same := func(a, b Version) bool { return reflect.DeepEqual(a, b) }
		changed, deleted, err := parseDiffIndex(out, "sub/")
		if err != nil || !slices.EqualFunc(changed, want, same) || !maps.Equal(deleted, map[string]string{to: "d"}) {
			t.Fatalf("got %q and %q (%v), want %q", changed, deleted, err, want)
		}
		if changed, _, _ := parseDiffIndex(out[:int(cut)%len(out)], "sub/"); !slices.EqualFunc(changed, want[:len(changed)], same) {
			t.Fatalf("cut short, got %q", changed)
		}
		if _, _, err := parseDiffIndex(out+record(":000000 000000 0 0 U", from), "sub/"); err == nil {
			t.Fatal("a conflict went unreported")
		}
	})
}

// No author, summary or line of code passes for one of git's fields, and output that is cut short blames no other commit.
func FuzzBlame(f *testing.F) {
	f.Add("A. Person", "boundary", int64(1700000000), true, uint16(70))
	f.Add("author-time 1", "abc 1 9 1", int64(-1), false, uint16(0))
	f.Add("", "\tauthor x\r", int64(0), true, uint16(200))
	f.Fuzz(func(t *testing.T, author, text string, seconds int64, shallow bool, cut uint16) {
		for line, c := range parseBlame(text, shallow) {
			if strings.Trim(c.ID, "0") == "" || c.Cutoff && !shallow {
				t.Fatalf("%q blames line %d on %+v", text, line, c)
			}
		}
		if strings.Contains(author+text, "\n") {
			return
		}
		record := func(header, more string) string {
			return fmt.Sprintf("%s\nauthor %s\nauthor-mail <a@b>\nauthor-time %d\nsummary %s\n%sfilename %[4]s\n\t%[4]s\n", header, author, seconds, text, more)
		}
		out := record("abc 7 1 1", "boundary\n") + record("000 2 2 1", "") + record("def 1 3", "previous abc x\n")
		at := time.Unix(seconds, 0)
		want := map[int]*Commit{1: {"abc", author, at, shallow}, 3: {"def", author, at, false}}
		if got := parseBlame(out, shallow); !maps.EqualFunc(got, want, func(a, b *Commit) bool { return *a == *b }) {
			t.Fatalf("read %q as %v", out, got)
		}
		for line, c := range parseBlame(out[:int(cut)%len(out)], shallow) {
			if want[line] == nil || want[line].ID != c.ID {
				t.Fatalf("cut short, line %d is blamed on %+v", line, c)
			}
		}
	})
}

func FuzzNextBlob(f *testing.F) {
	f.Add("3 blob\nabc\nHEAD:./x missing\n")
	f.Add("11 blob\nabcdefghijk\n")
	f.Fuzz(func(t *testing.T, data string) {
		if blob, _, _ := nextBlob(bufio.NewReader(strings.NewReader(data)), 10); len(blob) > 10 {
			t.Errorf("read %d bytes", len(blob))
		}
	})
}
