package anchor

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stet/canon"
)

// Locate takes short cuts, and must agree with looking in every file.
func TestLocateAgreesWithAPlainSearch(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		store, _, err := canon.Init(t.Context(), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for range 60 {
			files[fmt.Sprintf("d%d/f%d", random.IntN(3), random.IntN(3))] += fmt.Sprintf("func\tpiece%d (x)\r\n", random.IntN(80))
		}
		for name, text := range files {
			_ = os.MkdirAll(filepath.Join(store.Root(), filepath.Dir(name)), 0o777)
			if err := os.WriteFile(filepath.Join(store.Root(), name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		var notes []canon.Entry
		for n := range 120 {
			glob := []string{"d0", "d1/f1", "d2/"}[random.IntN(3)]
			notes = append(notes, canon.Entry{ID: fmt.Sprint(n), Globs: []string{glob}, Anchor: fmt.Sprintf("func piece%d(x)", n%80)})
		}
		places := Locate(t.Context(), store, notes, func() []string { return slices.Collect(maps.Keys(files)) })
		text := NewFinder(store).Text("d0/f0")
		for n, note := range notes {
			written, want, holders := fmt.Sprintf("piece%d ", n%80), Place{Stale: true}, 0
			for _, name := range slices.Sorted(maps.Keys(files)) {
				before, _, found := strings.Cut(files[name], written)
				if moved := !strings.HasPrefix(name, note.Globs[0]); found {
					if holders++; want.Stale || want.Moved && !moved {
						want = Place{File: name, Line: 1 + strings.Count(before, "\n"), Moved: moved}
					}
				}
			}
			if want.Ambiguous = want.Moved && holders > 1; places[note.ID] != want {
				t.Errorf("seed %d: %+v is at %+v, want %+v", seed, note, places[note.ID], want)
			}
			if text.Has([]byte(note.Anchor)) != strings.Contains(files["d0/f0"], written) {
				t.Errorf("seed %d: Has is wrong about %s", seed, note.Anchor)
			}
		}
	}
}

func TestALostAnchorIsNotFoundInItsOwnNote(t *testing.T) {
	for link, quoted := range map[string]string{"": ".stet/NOTES.md", ".stet": "kept/NOTES.md", ".stet/NOTES.md": "kept"} {
		store, _, err := canon.Init(t.Context(), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		note := canon.Entry{Text: "prices are in cents", Globs: []string{"tax.go"}, Anchor: "func roundCents("}
		if err := store.Update(t.Context(), func(tx *canon.Tx) (err error) {
			note, err = tx.Add(canon.Note, note)
			return err
		}); err != nil {
			t.Fatal(err)
		}
		if link != "" {
			from, to := filepath.Join(store.Root(), link), filepath.Join(store.Root(), "kept")
			if err := errors.Join(os.Rename(from, to), os.Symlink(to, from)); err != nil {
				t.Skip(err)
			}
		}
		for _, glob := range []string{"tax.go", "**"} {
			note.Globs = []string{glob}
			if got := Locate(t.Context(), store, []canon.Entry{note}, func() []string { return []string{quoted} })[note.ID]; !got.Stale {
				t.Errorf("link %q, glob %s: Locate gives %+v", link, glob, got)
			}
			if got, _ := NewFinder(store).Near(note, []string{quoted}); got.File != "" {
				t.Errorf("link %q, glob %s: Near gives %+v", link, glob, got)
			}
		}
	}
}
