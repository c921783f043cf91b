package canon

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "stet/internal/testing/seeded"
)

func TestWrittenForm(t *testing.T) {
	s := newStore(t)
	put(t, s, Rule, "# Mine\r\n\r\n## 2 — Old\r\n\r\n*Earned from q, 2026-01-02. Globs: a. Hits: 3.*\r\n\r\nKept body.\r\n\r\n## 5 — Gone\r\n\r\nIts body.\r\n\r\n### Appendix\r\nFooter")
	gone := update(t, s, func(tx *Tx) (Entry, error) { return tx.Remove(Rule, "5") })
	old := update(t, s, func(tx *Tx) (Entry, error) { return tx.Edit(Rule, "2", func(e *Entry) { e.Text = "Costs $& more" }) })
	added := add(t, s, Rule, "Keep __init__.py empty\n## 9 — x\n\nGlobs: y", `src\*.{a,b}`, "./c/")

	want := strings.NewReplacer("OLD", old.ID, "GONE", gone.ID, "NEW", added.ID, "WAS", digest("Old", lineageStep), "'", "`", "\n", "\r\n").Replace(`# Mine

## 2 — Costs $& more <!-- id:OLD.WAS -->

Earned from q, 2026-01-02. Globs: 'a'. Hits: 3. <!-- id:OLD -->

Kept body.

<!-- removed 5 id:GONE -->

### Appendix
Footer

## 6 — Keep \_\_init\_\_.py empty <!-- id:NEW -->

Earned from a correction, 2026-03-14. Globs: 'src/*.{a,b}', 'c/'. <!-- id:NEW -->

> \## 9 — x <!-- id:NEW -->
>
> Globs: y <!-- id:NEW -->
`)
	if got := contents(t, s, Rule); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNotesStandBesideTheirScope(t *testing.T) {
	s := newStore(t)
	for _, g := range []string{"m", "z", "a", "m"} {
		add(t, s, Note, "about "+g, g)
	}
	d, _ := s.load(Note)
	if got, want := summary(d.entries()), "3 about a [a]\n1 about m [m]\n4 about m [m]\n2 about z [z]\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestFilesThatMustNotBeOverwritten(t *testing.T) {
	s := newStore(t)
	for _, file := range []string{"## 1 — a\x00b\n", "<!-- stet:format 2 -->\n", "# Rules\r## 1 — a\r", "<<<<<<< HEAD\n||||||| base\n"} {
		put(t, s, Rule, file)
		err := s.Update(t.Context(), func(tx *Tx) error { _, err := tx.Add(Rule, Entry{Text: "x"}); return err })
		if !errors.Is(err, ErrUnreadable) || contents(t, s, Rule) != file {
			t.Errorf("%q: got %v", file, err)
		}
	}
	must(0, os.Truncate(s.File(Rule), maxFileBytes+1))(t)
	if _, err := s.Select(Rule, Filter{}); !errors.Is(err, ErrUnreadable) {
		t.Errorf("over the limit: got %v", err)
	}
}

var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{"a", "é", " ", " ", "\n", "\n", "`", "``", `\`, "*", "_", "__", "#", "## 9 — ", "> ", "<", "&amp;", "$&", "[x](y)", "~~", "```", "12 - ", "\t",
		"<!-- id:bcdfgh -->", "<!-- removed 1 id:bcdfgh -->", "-->", "<!--", "Globs: `x`", "*Earned from q, 2026.*## 2 — ", "<<<<<<< a", "=======", "---", "\u00a0"}
	return "x" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces"), "")
})

// Any text reads back as it went in, and never disturbs another entry.
func TestTextStaysText(t *testing.T) {
	s := newStore(t)
	rapid.Check(t, func(t *rapid.T) {
		put(t, s, Note, "## 1 — Typed by hand\n")
		model := must(s.Entries(Note))(t).Entries
		highest := 1
		for range rapid.IntRange(1, 4).Draw(t, "steps") {
			next := Entry{Text: strings.TrimPrefix(awkward.Draw(t, "text"), "x") + "x", Globs: []string{rapid.SampledFrom([]string{"a", "b/**", "*.{a,b}"}).Draw(t, "glob")}}
			want := must(s.Check(Note, next))(t)
			switch i := rapid.IntRange(-2, len(model)-1).Draw(t, "target"); {
			case i < 0:
				got := add(t, s, Note, next.Text, next.Globs...)
				highest++
				want.ID, want.N = got.ID, highest
				model = append(model, want)
			case rapid.Bool().Draw(t, "remove"):
				update(t, s, func(tx *Tx) (Entry, error) { return tx.Remove(Note, model[i].ID) })
				model = slices.Delete(model, i, i+1)
			default:
				update(t, s, func(tx *Tx) (Entry, error) {
					return tx.Edit(Note, model[i].ID, func(e *Entry) { e.Text, e.Body, e.Globs = next.Text, "", next.Globs })
				})
				model[i].Text, model[i].Body, model[i].Globs = want.Text, want.Body, want.Globs
			}
			list := must(s.Entries(Note))(t)
			if got := summary(list.Entries); got != summary(model) || len(list.Problems) > 0 {
				t.Fatalf("got\n%swant\n%s%v in\n%s", got, summary(model), list.Problems, contents(t, s, Note))
			}
		}
		checkIndex(t, s, Note)
	})
}

func TestSelectFromManyEntries(t *testing.T) {
	s := newStore(t)
	var b strings.Builder
	for n := 1; n <= 2000; n++ {
		fmt.Fprintf(&b, "## %d — Entry\n\n*Learned 2026-03-14. Globs: %s.*\n\n", n, []string{"a", "b/**", "zz", "**/*.go", "y/*.{a,b}, c"}[n%5])
	}
	put(t, s, Note, b.String())
	if got := must(s.Select(Note, Filter{Names: []string{"a"}}))(t).Entries; len(got) != 400 || got[0].Line != 7997 {
		t.Errorf("got %d entries, the first %+v", len(got), got[0])
	}
	checkIndex(t, s, Note)
}

func TestGlobsEditedInPlaceAreChecked(t *testing.T) {
	s := newStore(t)
	rule := add(t, s, Rule, "Use tabs", "src/**")
	err := s.Update(t.Context(), func(tx *Tx) error {
		_, err := tx.Edit(Rule, rule.ID, func(e *Entry) { e.Globs[0] = "../outside" })
		return err
	})
	if !errors.Is(err, ErrInvalid) {
		t.Fatalf("got %v, and the file reads:\n%s", err, contents(t, s, Rule))
	}
}
