package canon

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stet/internal/english"
	"stet/internal/plain"
	"stet/internal/session"
)

var (
	regularPieces = []string{
		"## 1 — Prices are in cents <!-- id:aa -->\n\nLearned 2026-03-14. Globs: `b`. <!-- id:aa -->\n", "## 2 — Typed\nGlobs: `d`, `a`\n", "## 2 — No scope <!-- id:cc -->\n",
		"## 7 — Fenced\n\nGlobs: `a`\n\n```\n## 30 — Code\n```\n", "## 4 — Wrapped\n*Learned 2026-03-14. Globs: `b`,\n`c`.*\n", "<!--\n## 20 — Off <!-- id:ff -->\n-->\n",
		"<!-- removed 9 id:bb -->\n", "<!-- removed 1 id:aa -->\n", "# Title\n", "---\n", "> Quoted\n", "Words\n", "\n", " \n",
	}
	oddPieces = []string{
		"```\n", "<!--\n", "-->\n", "<<<<<<< a\n", "||||||| base\n", "=======\n", ">>>>>>> b\n", "## Unnumbered\n", "Globs: `a{`\n", "Globs:\n", "- `c`\n", "<!-- stet:format 99 -->\n",
		"<!--\n<<<<<<< a\n||||||| base\n-->\n", "## 5 — Above\nGlobs: `c`\n<!--\n<!-- removed 3 id:dd -->\n-->\n", "## 11 — Glued\n*Earned from x, 2026-03-14.*## 12 — On\n",
		"## 999999999 — Last\n", "<!-- removed 8 id:new0 -->\n", "Anchor: `x` <!-- id:aa -->\n",
	}
)

func drawFile(t *rapid.T) string {
	pieces := rapid.SliceOfN(rapid.SampledFrom(regularPieces), 0, 8).Draw(t, "pieces")
	for _, odd := range rapid.SliceOfN(rapid.SampledFrom(oddPieces), 0, 3*rapid.IntRange(0, 1).Draw(t, "odd")).Draw(t, "odd pieces") {
		pieces = slices.Insert(pieces, len(pieces)-rapid.IntRange(0, len(pieces)).Draw(t, "from the end"), odd)
	}
	text := strings.ReplaceAll(strings.Join(pieces, ""), "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
	if rapid.Bool().Draw(t, "cut short") {
		text = strings.TrimRight(text, "\r\n")
	}
	return string(rapid.SampledFrom([]plain.Encoding{"", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}).Draw(t, "encoding").Encode(text))
}

// A store with no journals keeps no index, so it parses the whole file for each write.
func TestSpliceEqualsARewrite(t *testing.T) {
	quick, full, spliced := newStore(t), newStore(t), 0
	must(session.MakeDir(quick.state))(t)
	addTo := func(s *Store, kind Kind, e Entry) (stored Entry, twins []Entry, err error) {
		tx := &Tx{s: s, reindex: map[string]func(){}}
		twins, _ = tx.Alike(kind, e)
		twins = slices.DeleteFunc(twins, func(p Entry) bool { return !e.Repeats(p) && !english.Similar(e.Text+"\n"+e.Body, p.Text+"\n"+p.Body) })
		stored, err = tx.add(kind, e)
		return stored, append([]Entry{}, twins...), err
	}
	rapid.Check(t, func(t *rapid.T) {
		kind, file := rapid.SampledFrom([]Kind{Note, Rule}).Draw(t, "kind"), drawFile(t)
		put(t, quick, kind, file)
		put(t, full, kind, file)
		for i := range rapid.IntRange(1, 4).Draw(t, "adds") {
			e := Entry{
				ID: fmt.Sprint("new", i), Date: "2026-03-14",
				Text:  rapid.SampledFrom([]string{"The price is in cents.", "Typed", "Two\nlines", "Two lines", "<!-- open\n```\n\n## 3 — x\n<<<<<<< a"}).Draw(t, "text"),
				Globs: rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "e"}), 0, 2).Draw(t, "globs"),
			}
			taken := strings.Contains(file, "id:"+e.ID) || strings.Contains(file, "\x00"+strings.Join(strings.Split(e.ID, ""), "\x00"))
			got, gotTwins, gotErr := addTo(quick, kind, e)
			want, wantTwins, wantErr := addTo(full, kind, e)
			if taken { // each drew another id
				if got.ID == e.ID {
					t.Fatalf("the id of a tombstone was used again")
				}
				return
			}
			if a, b := contents(t, quick, kind), contents(t, full, kind); a != b || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
				t.Fatalf("got %q (%v)\nwant %q (%v)", a, gotErr, b, wantErr)
			}
			if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotTwins, wantTwins) {
				t.Fatalf("got %+v after %+v\nwant %+v after %+v", got, gotTwins, want, wantTwins)
			}
			if x, err := quick.openWithPositions(kind); err == nil {
				p := must(readPositions(kind, x))(t)
				x.Close()
				if whole := must(quick.load(kind))(t); gotErr == nil && (!reflect.DeepEqual(p, whole.positions()) || !whole.allowsSplice()) {
					t.Fatalf("the positions are %+v, want %+v, of a regular file", p, whole.positions())
				}
				spliced++
			}
			checkIndex(t, quick, kind)
		}
	})
	if t.Logf("%d adds were spliced", spliced); spliced == 0 {
		t.Error("so nothing was compared")
	}
}

// A writer that is killed between the file and the index leaves the old index, or none.
func TestSpliceAfterAnUnfinishedWriter(t *testing.T) {
	s := newStore(t)
	must(session.MakeDir(s.state))(t)
	path := s.cache(Note).Dir + "/.index-" + s.cache(Note).Name
	for n := 1; n <= maxAdditions+8; n++ {
		old, _ := os.ReadFile(path)
		if e := add(t, s, Note, fmt.Sprint("Fact ", n), fmt.Sprint("area", n%3)); e.N != n {
			t.Fatalf("note %d got the number %d", n, e.N)
		}
		switch n {
		case 2:
			must(0, os.WriteFile(path, old, 0o600))(t)
		case 3:
			must(0, os.Remove(path))(t)
		case 4:
			must(0, os.Truncate(path, int64(len(old))))(t)
		}
	}
	checkIndex(t, s, Note)
	if got := len(must(s.Entries(Note))(t).Entries); got != maxAdditions+8 {
		t.Errorf("%d notes are left", got)
	}
	tx := &Tx{s: s, reindex: map[string]func(){}}
	if _, err := tx.splice(Note, Entry{Text: "One more", Date: "2026-03-14"}); errors.Is(err, errCannotSplice) || tx.last.document != nil {
		t.Errorf("the file was parsed: %v", err)
	}
}
