package canon

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stet/internal/plain"
)

// Adding to any file is refused and changes nothing, or stores the entry as
// given and leaves the others as they read before.
func FuzzAdd(f *testing.F) {
	for _, tt := range readCases {
		f.Add(strings.ReplaceAll(tt.file, "'", "`"), "Use `a*` <b>\n\n## _c_ www.d.e/_f", "src/*.{a,b}", "x\t`y` <!--")
	}
	f.Add("", "Use tabs", "caf\xe9", "")
	s, _, err := Init(f.Context(), f.TempDir())
	must(s, err)(f)
	f.Fuzz(func(t *testing.T, file, text, glob, anchor string) {
		put(t, s, Rule, file)
		before, _ := s.Entries(Rule)
		draft := Entry{Text: text, Globs: []string{glob}, Anchor: anchor}
		want, invalid := s.Check(Rule, draft)
		var added Entry
		err := s.Update(t.Context(), func(tx *Tx) (err error) { added, err = tx.Add(Rule, draft); return err })
		if err != nil {
			if contents(t, s, Rule) != file {
				t.Fatalf("refused with %v, but changed the file", err)
			}
			if file == "" && invalid == nil && !errors.Is(err, ErrInvalid) {
				t.Fatalf("a valid entry is refused: %v", err)
			}
			return
		}
		after := must(s.Entries(Rule))(t).Entries
		i := slices.IndexFunc(after, func(e Entry) bool { return e.ID == added.ID })
		if i < 0 || after[i].Revision() != want.Revision() {
			t.Fatalf("stored %+v as %+v", want, after)
		}
		if got, was := summary(slices.Delete(after, i, i+1)), summary(before.Entries); got != was {
			t.Fatalf("the others were\n%sand are\n%s", was, got)
		}
	})
}

// Any item that can be read is written back the same, and its claim file says
// what it does. A claim file that is cut short is not believed.
func FuzzItemAndClaim(f *testing.F) {
	f.Add(`{"question":"Which?\nend","globs":["a/**","b c"],"map":{"A":"x"},"variants":[{"label":"A","blocks":[{"kind":"text","text":"x"}]}],"later":[1]}`, uint8(9))
	f.Add("\ufeff"+`{"question":"Q","proposal":{"globs":["a"]},"variants":[{"label":"A"}],"verdict":"A"}`, uint8(0))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data string, cut uint8) {
		must(0, os.WriteFile(filepath.Join(dir, itemFile), []byte(data), 0o666))(t)
		it, err := readItem(dir)
		if err != nil {
			return
		}
		must(0, writeItem(dir, it))(t)
		again := must(readItem(dir))(t)
		if again.Question != it.Question || !slices.Equal(again.Globs, it.Globs) || !slices.Equal(again.Labels(), it.Labels()) {
			t.Fatalf("wrote %+v and read %+v", it, again)
		}
		if it.Globs, err = new(Store).cleanGlobs(it.Globs); err != nil || plain.Line(it.Question) == "" {
			return // it could not have been asked
		}
		must(0, writeClaim(dir, it))(t)
		c, proposal, ok := readClaim(dir)
		if !ok || proposal != (it.Proposal != nil) || !proposal && !slices.Equal(c.Globs, it.Globs) {
			t.Fatalf("claimed %q and read %q", it.Globs, c.Globs)
		}
		whole := must(os.ReadFile(filepath.Join(dir, claimFile)))(t)
		must(0, os.WriteFile(filepath.Join(dir, claimFile), whole[:int(cut)%(len(whole)-1)], 0o666))(t)
		if c, _, ok := readClaim(dir); ok {
			t.Fatalf("believed a part of %q: %+v", whole, c)
		}
	})
}

// AfterUnion takes out only lines with an id that the base has and a side lacks,
// among them every such heading, and a second run takes out no more.
func FuzzAfterUnion(f *testing.F) {
	const (
		a = "## 1 — A <!-- id:aa -->\n\nLearned 2026-03-14. Globs: `a`. <!-- id:aa -->\n\n"
		b = "## 2 — B <!-- id:bb -->\r\n\r\nLearned 2026-03-14.\r\nGlobs: `b`. <!-- id:bb -->\r\n> x <!-- id:bb -->\r\n"
		c = "## Typed\n*Earned x.*## 3 — C <!-- id:cc -->\n<!-- removed 4 id:dd -->"
	)
	f.Add(a+b+c, a+b, a, a+b+c)
	f.Add(a+b+c, a+b+c, b, c)
	f.Add(c+"\n"+a, a+c, "", a)
	f.Fuzz(func(t *testing.T, union, base, ours, theirs string) {
		read := func(text string) []line {
			return slices.DeleteFunc(splitLines(text), func(l line) bool { return strings.TrimSpace(l.raw) == "" })
		}
		same := func(a, b line) bool { return strings.TrimSpace(a.raw) == strings.TrimSpace(b.raw) }
		in := func(text string, l line) bool {
			return slices.ContainsFunc(read(text), func(other line) bool { return same(l, other) })
		}
		got := AfterUnion(union, base, ours, theirs)
		kept := read(got)
		for _, l := range read(union) {
			stale := l.id != "" && in(base, l) && (!in(ours, l) || !in(theirs, l))
			switch stays := len(kept) > 0 && same(kept[0], l); {
			case stays && stale && l.kind == lineHeading && kept[0].kind == lineHeading:
				t.Fatalf("kept %q in %q", l.raw, got)
			case stays:
				kept = kept[1:]
			case !stale:
				t.Fatalf("lost %q from %q", l.raw, got)
			}
		}
		if len(kept) > 0 {
			t.Fatalf("made up %q in %q", kept[0].raw, got)
		}
		if again := AfterUnion(got, base, ours, theirs); again != got {
			t.Fatalf("%q became %q", got, again)
		}
		if alone := AfterUnion(union, base, base, base); alone != union {
			t.Fatalf("with no change on either side, %q became %q", union, alone)
		}
	})
}
