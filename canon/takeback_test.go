package canon

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// mixedRules has a rule of stet's with a person's text below it, one typed by hand, and one in three versions.
const mixedRules = `# Rules

## 1 — Keep prices in cents <!-- id:aaaaaa -->

Earned from a correction, 2026-03-14. Globs: ` + "`web/**`" + `. <!-- id:aaaaaa -->

> Floats drift. <!-- id:aaaaaa -->

Ask the finance team.

## Typed by hand

With a line below.

## 3 — Use tabs <!-- id:cccccc -->
## 3 — Use two spaces <!-- id:cccccc -->
## 3 — Use four spaces <!-- id:cccccc -->

## 4 — Name the cause <!-- id:dddddd -->
`

func TestAnyRemovalsCanBeTakenBack(t *testing.T) {
	store, _, err := Init(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(rt *rapid.T) {
		must := func(err error) {
			if err != nil {
				rt.Fatal(err)
			}
		}
		read := func() []Entry {
			list, err := store.Entries(Rule)
			must(err)
			for i := range list.Entries {
				list.Entries[i].Line = 0
			}
			return list.Entries
		}
		must(os.WriteFile(store.File(Rule), []byte(mixedRules), 0o600))
		before := read()
		if len(before) != 6 {
			rt.Fatalf("read %d versions, want 6", len(before))
		}
		gone := rapid.SliceOfN(rapid.SampledFrom(before), 1, 4).Draw(rt, "gone")
		picked := func(e Entry) bool { return slices.ContainsFunc(gone, func(g Entry) bool { return g.Text == e.Text }) }
		var undo Undo
		must(store.Update(t.Context(), func(tx *Tx) (err error) {
			undo, err = tx.Undoable(Rule, func() (ids []string, err error) {
				for _, e := range gone {
					ids = append(ids, e.ID)
				}
				return ids, tx.RemoveIf(Rule, picked)
			})
			return err
		}))
		if got, want := read(), slices.DeleteFunc(slices.Clone(before), picked); len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
			rt.Fatalf("left %+v, want %+v", got, want)
		}
		takeBack := func(tx *Tx) error { return tx.TakeBack(undo) }
		must(store.Update(t.Context(), takeBack))
		if got := read(); !reflect.DeepEqual(got, before) {
			rt.Fatalf("restored %+v, want %+v", got, before)
		}
		if err := store.Update(t.Context(), takeBack); !errors.Is(err, ErrWrongStatus) {
			rt.Fatalf("a second undo gave %v", err)
		}
	})
}

func TestFullRevisionSeesATag(t *testing.T) {
	plain := Entry{Text: "Prices are in cents"}
	tagged := Entry{Text: plain.Text, Tags: []string{"money"}}
	if plain.FullRevision() == tagged.FullRevision() {
		t.Error("a tag left the revision as it was, so an undo would remove the tagged rule unasked")
	}
}
