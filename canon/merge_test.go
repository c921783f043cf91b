package canon

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A belief is what a branch has done to an entry.
type belief struct {
	texts, globs []string // after a merge, one for each edit that must survive
	body         string
}

// branch makes random changes to the canon in s, and returns what it should then hold.
func branch(t *testing.T, rng *rand.Rand, s *Store, kind Kind, name string, base map[string]belief) map[string]belief {
	now := maps.Clone(base)
	for step := range 1 + rng.IntN(4) {
		ids := slices.SortedFunc(maps.Keys(now), func(a, b string) int { return strings.Compare(now[a].texts[0], now[b].texts[0]) })
		text, glob := fmt.Sprintf("%s text %d", name, step), fmt.Sprintf("%c/%s%d", 'a'+rng.IntN(3), name, step)
		action := rng.IntN(5)
		if action < 2 || len(ids) == 0 {
			body := []string{"", "the same body", "body of " + text + "\nand more"}[rng.IntN(3)]
			now[add(t, s, kind, text+"\n"+body, glob).ID] = belief{[]string{text}, []string{glob}, body}
			continue
		}
		id := ids[rng.IntN(len(ids))]
		b := now[id]
		switch action {
		case 2:
			update(t, s, func(tx *Tx) (Entry, error) { return tx.Remove(kind, id) })
			delete(now, id)
			continue
		case 3:
			b.texts = []string{text}
		case 4:
			b.globs = []string{glob}
		}
		now[id] = b
		update(t, s, func(tx *Tx) (Entry, error) {
			return tx.Edit(kind, id, func(e *Entry) { e.Text, e.Globs = b.texts[0], b.globs })
		})
	}
	return now
}

func merged(base, ours, theirs map[string]belief) map[string]belief {
	edits := func(base, a, b []string) []string {
		if changed := slices.DeleteFunc(appendNew(slices.Clone(a), b...), func(s string) bool { return s == base[0] }); len(changed) > 0 {
			return slices.Sorted(slices.Values(changed))
		}
		return base
	}
	want := maps.Clone(ours)
	maps.Copy(want, theirs)
	for id, was := range base {
		a, inOurs := ours[id]
		b, inTheirs := theirs[id]
		if delete(want, id); inOurs && inTheirs {
			want[id] = belief{edits(was.texts, a.texts, b.texts), edits(was.globs, a.globs, b.globs), was.body}
		}
	}
	return want
}

func beliefs(list Listing) map[string]belief {
	got := map[string]belief{}
	for _, e := range list.Entries {
		b := got[e.ID]
		got[e.ID] = belief{slices.Sorted(slices.Values(appendNew(b.texts, e.Text))), slices.Sorted(slices.Values(appendNew(b.globs, e.Globs...))), e.Body}
	}
	return got
}

// Two branches add, edit and remove entries, and git merges the files: by union,
// as in a clone, and leaving conflict markers, as a hosted merge does.
func TestMerges(t *testing.T) {
	s, scratch := newStore(t), t.TempDir()
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		kind := []Kind{Rule, Note}[seed%2]
		put(t, s, kind, "")
		if seed%3 == 0 {
			put(t, s, kind, "## 1 — one\n\n*Learned 2026-01-02. Globs: a.*\n\n## 2 — two\n\n*Learned 2026-01-02. Globs: b/**.*\n")
		}
		base := branch(t, rng, s, kind, "base", beliefs(must(s.Entries(kind))(t)))
		save := func(name string) string {
			must(0, os.WriteFile(filepath.Join(scratch, name), []byte(contents(t, s, kind)), 0o666))(t)
			return contents(t, s, kind)
		}
		baseText := save("base")
		ours := branch(t, rng, s, kind, "ours", base)
		save("ours")
		put(t, s, kind, baseText)
		want := merged(base, ours, branch(t, rng, s, kind, "theirs", base))
		save("theirs")

		for _, style := range []string{"--union", "--diff3", "--no-diff3"} {
			git := exec.CommandContext(t.Context(), "git", "merge-file", "-p", style, "ours", "base", "theirs")
			git.Dir = scratch
			out, err := git.Output()
			if len(out) == 0 {
				t.Fatal(err)
			}
			put(t, s, kind, string(out))
			list := must(s.Entries(kind))(t)
			if got := beliefs(list); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("seed %d, %s: got\n%v\nwant\n%v\nfrom\n%s", seed, style, got, want, out)
			}
			twice := 0
			for _, b := range want {
				twice += min(len(b.texts)+len(b.globs)-2, 1)
			}
			reported := slices.DeleteFunc(list.Problems, func(p Problem) bool {
				return seed%3 == 0 && strings.Contains(p.Message, "has a provenance line with its id")
			})
			if len(reported) != twice {
				t.Fatalf("seed %d, %s: %d entries were edited twice, but the problems are %v in\n%s", seed, style, twice, reported, out)
			}
			checkIndex(t, s, kind)
			tidy(t, s, kind)
			if got := beliefs(must(s.Entries(kind))(t)); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("seed %d, %s: tidying gave\n%s\nfrom\n%s", seed, style, contents(t, s, kind), out)
			}
		}
	}
}
