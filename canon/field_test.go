package canon

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stet/internal/field"
)

func TestAFieldReadsBackAsItWasWritten(t *testing.T) {
	s := newStore(t)
	pieces := []string{"`", "``", " ", "  ", "\n", "\t", `"`, `\`, "<!-- id:abc -->", "-->", "a", "é", "## 1 — x", "*", " (quoted)", "Globs: "}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		value := func() (text string) {
			for range 1 + random.IntN(5) {
				text += pieces[random.IntN(len(pieces))]
			}
			return text
		}
		put(t, s, Note, "")
		first, second := value(), value()
		e := update(t, s, func(tx *Tx) (Entry, error) {
			return tx.Add(Note, Entry{Text: "a fact\nand its body", Globs: []string{"a"}, Anchor: first})
		})
		for _, next := range []string{second, "", first} {
			list := must(s.Select(Note, Filter{Anchored: func(anchor []byte) bool { return string(anchor) == first }}))(t)
			if e.Anchor != first || e.Body != "and its body" || len(list.Problems) > 0 || len(list.Entries) != min(len(first), 1) {
				t.Fatalf("seed %d: %q came back as %+v, with %+v, from\n%s", seed, first, e, list, contents(t, s, Note))
			}
			checkIndex(t, s, Note)
			first, e = next, update(t, s, func(tx *Tx) (Entry, error) { return tx.Edit(Note, e.ID, func(e *Entry) { e.Anchor = next }) })
		}
	}
}

func TestAFieldCanBeTypedByHand(t *testing.T) {
	s := newStore(t)
	put(t, s, Note, "## 1 — a fact\n\n*Learned 2026-01-02. Globs: a.*\n\n**anchor:** `func Total(`\n\nAnchor: `this` is prose\n")
	list := must(s.Select(Note, Filter{Anchored: func(anchor []byte) bool { return string(anchor) == "func Total(" }}))(t)
	if len(list.Entries) != 1 || !strings.HasSuffix(list.Entries[0].Body, "is prose") {
		t.Errorf("got %+v", list)
	}
}

// drawFields sets some of the fields in the table, whatever their kinds.
func drawFields(random *rand.Rand) (set Fields) {
	for i := range field.All {
		f := &field.All[i]
		values := []string{"a", "b c", "`d`", " e\nf"}
		switch f.Kind() {
		case field.Switch:
			values = []string{field.On}
		case field.Choice:
			values = slices.Clone(f.Choices)
		}
		random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
		if f.Kind() != field.List {
			values = values[:1]
		}
		_ = f.Put(&set, values[:random.IntN(len(values)+1)]...)
	}
	return set
}

func TestEveryFieldInTheTableReadsBackAfterEachEdit(t *testing.T) {
	s := newStore(t)
	random := rand.New(rand.NewPCG(1, 0))
	want := drawFields(random)
	e := Entry{Text: "A rule\nand its body"}
	e.SetFields(want)
	e = update(t, s, func(tx *Tx) (Entry, error) { return tx.Add(Rule, e) })
	for range 100 {
		list := must(s.Entries(Rule))(t)
		if len(list.Entries) != 1 || len(list.Problems) > 0 || list.Entries[0].Fields().String() != want.String() || list.Entries[0].Body != "and its body" {
			t.Fatalf("want\n%sgot %+v from\n%s", want, list, contents(t, s, Rule))
		}
		want = drawFields(random)
		update(t, s, func(tx *Tx) (Entry, error) { return tx.Edit(Rule, e.ID, func(e *Entry) { e.SetFields(want) }) })
	}
}

func TestTwoValuesAreTwoVersionsExceptInAList(t *testing.T) {
	s := newStore(t)
	for _, f := range field.All {
		if f.Kind() == field.Text || f.Kind() == field.List {
			put(t, s, Rule, "## 1 — A rule <!-- id:abcdef -->\n\n"+f.Name+": `a` <!-- id:abcdef -->\n\n"+f.Name+": `b` <!-- id:abcdef -->\n")
			list := must(s.Entries(Rule))(t)
			var got []string
			for _, e := range list.Entries {
				got = append(got, f.Get(new(e.Fields()))...)
			}
			if !slices.Equal(got, []string{"a", "b"}) || (len(list.Entries) == 1) != (f.Kind() == field.List) {
				t.Errorf("%s: got %+v", f.Name, list)
			}
		}
	}
}
