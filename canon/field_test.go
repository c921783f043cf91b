package canon

import (
	"math/rand/v2"
	"strings"
	"testing"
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
