package programs

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"stet/canon"
	"stet/internal/testing/scratch"
)

var seeds = flag.Int("seeds", 20, "how many histories TestBranchesMergeAndRebase tries")

// A fact is what the test believes of an entry: for its text, scope and anchor,
// one value, or after a merge one for each edit that must survive.
type fact struct {
	kind  canon.Kind
	body  string
	parts [3][]string
}

// A history is a git repository that the test changes at random.
type history struct {
	*testing.T
	rng   *rand.Rand
	store *canon.Store
	// By branch, the entries that it changed, moved to another folder, and changed in both commits.
	touched, crossed, again map[string]map[string]bool
}

func (h *history) try(args ...string) (string, error) {
	cmd := exec.CommandContext(h.Context(), args[0], args[1:]...)
	cmd.Dir = h.store.Root()
	cmd.Env = append(os.Environ(), "STET_NO_OPEN=1", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.invalid", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.invalid")
	cmd.Env = append(cmd.Env, scratch.Env(h.TempDir())...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (h *history) run(command string) string {
	h.Helper()
	out, err := h.try(strings.Fields(command)...)
	if err != nil {
		h.Fatalf("%s: %v\n%s", command, err, out)
	}
	return out
}

func (h *history) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// change adds, edits or removes one entry.
func (h *history) change(tx *canon.Tx, branch, name string, facts map[string]fact, add bool) (id string, err error) {
	kind := []canon.Kind{canon.Rule, canon.Rule, canon.Note}[h.rng.IntN(3)]
	ids := slices.SortedFunc(maps.Keys(facts), func(a, b string) int { return strings.Compare(facts[a].parts[0][0], facts[b].parts[0][0]) })
	ids = slices.DeleteFunc(ids, func(id string) bool { return facts[id].kind != kind })
	values := [3]string{"the words of " + name, []string{"web/", "api/"}[h.rng.IntN(2)] + name, "func " + name + "("}
	if kind == canon.Rule {
		values[1], values[2] = []string{values[1], ""}[h.rng.IntN(2)], ""
	}
	set := func(e *canon.Entry, f fact) {
		e.Text, e.Globs, e.Anchor = f.parts[0][0], strings.Fields(f.parts[1][0]), f.parts[2][0]
	}
	action := h.rng.IntN(6)
	if add || action < 2 || len(ids) == 0 {
		f := fact{kind, []string{"", "the same body", "more on " + name + "\nand more"}[h.rng.IntN(3)], [3][]string{values[:1], values[1:2], values[2:]}}
		e := canon.Entry{Body: f.body}
		set(&e, f)
		e, err = tx.Add(kind, e)
		facts[e.ID] = f
		return e.ID, err
	}
	id = ids[h.rng.IntN(len(ids))]
	h.touched[branch][id] = true
	f := facts[id]
	if action == 2 {
		delete(facts, id)
		_, err = tx.Remove(kind, id)
		return id, err
	}
	part := action - 3
	if kind == canon.Rule {
		part %= 2
	}
	if folder := func(glob string) string { return glob[:min(len(glob), 3)] }; part == 1 && folder(values[1]) != folder(f.parts[1][0]) {
		h.crossed[branch][id] = true
	}
	f.parts[part] = values[part : part+1]
	facts[id] = f
	_, err = tx.Edit(kind, id, func(e *canon.Entry) { set(e, f) })
	return id, err
}

// commit makes one or two commits of a few changes each.
func (h *history) commit(branch string, base map[string]fact) map[string]fact {
	facts := maps.Clone(base)
	h.touched[branch], h.crossed[branch], h.again[branch] = map[string]bool{}, map[string]bool{}, map[string]bool{}
	for commit := range 1 + h.rng.IntN(2) {
		earlier := maps.Clone(h.touched[branch])
		h.check(h.store.Update(h.Context(), func(tx *canon.Tx) error {
			for step := range 1 + h.rng.IntN(3) + 5*(1-min(len(base), 1)) {
				id, err := h.change(tx, branch, fmt.Sprint(branch, commit, "x", step), facts, len(base) == 0 && commit == 0)
				if err != nil {
					return err
				}
				h.again[branch][id] = earlier[id]
			}
			return nil
		}))
		h.run("stet sync")
		h.run("git add .")
		h.run("git commit -q --allow-empty -m " + branch)
	}
	return facts
}

func mergeFacts(base, ours, theirs map[string]fact) map[string]fact {
	want := maps.Clone(ours)
	maps.Copy(want, theirs)
	for id, f := range base {
		a, inOurs := ours[id]
		b, inTheirs := theirs[id]
		delete(want, id)
		if !inOurs || !inTheirs {
			continue
		}
		for i, was := range f.parts {
			if edits := slices.DeleteFunc(slices.Concat(a.parts[i], b.parts[i]), func(s string) bool { return s == was[0] }); len(edits) > 0 {
				f.parts[i] = slices.Compact(slices.Sorted(slices.Values(edits)))
			}
		}
		want[id] = f
	}
	return want
}

// expect checks the canon, and that each entry with two versions is reported.
func (h *history) expect(how string, want map[string]fact) {
	h.Helper()
	got, unreported := map[string]fact{}, 0
	var files []byte
	for _, kind := range []canon.Kind{canon.Rule, canon.Note} {
		list, err := h.store.Entries(kind)
		h.check(err)
		for _, e := range list.Entries {
			f := fact{kind, e.Body, got[e.ID].parts}
			for i, value := range []string{e.Text, strings.Join(e.Globs, ","), e.Anchor} {
				f.parts[i] = slices.Compact(slices.Sorted(slices.Values(append(f.parts[i], value))))
			}
			got[e.ID] = f
		}
		data, err := os.ReadFile(h.store.File(kind))
		h.check(err)
		files, unreported = append(files, data...), unreported-len(list.Problems)
	}
	for _, f := range want {
		unreported += min(len(slices.Concat(f.parts[:]...))-len(f.parts), 1)
	}
	if fmt.Sprint(got) != fmt.Sprint(want) || unreported != 0 {
		h.Fatalf("after %s, with %d unreported: got\n%v\nwant\n%v\nfrom\n%s", how, unreported, got, want, files)
	}
}

// blocksSuffice reports whether the three versions of each block say enough to merge it.
// They do not if one side moved a rule into or out of a block while the other changed it,
// or if a rebase changes a rule a second time that the other side changed too.
func (h *history) blocksSuffice(base map[string]fact, rebase bool) bool {
	for id, f := range base {
		if f.kind == canon.Rule && h.touched["main"][id] && h.touched["side"][id] &&
			(h.crossed["main"][id] || h.crossed["side"][id] || rebase && h.again["side"][id]) {
			return false
		}
	}
	return true
}

// Two branches add, edit and remove rules and notes, and git merges and rebases them.
func TestBranchesMergeAndRebase(t *testing.T) {
	var exact atomic.Int32
	t.Cleanup(func() { t.Logf("the blocks needed no sync after %d of %d merges and rebases", exact.Load(), 2**seeds) })
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			store, _, err := canon.Init(t.Context(), t.TempDir())
			h := &history{t, rand.New(rand.NewPCG(seed, 0)), store, map[string]map[string]bool{}, map[string]map[string]bool{}, map[string]map[string]bool{}}
			h.check(err)
			h.check(os.MkdirAll(filepath.Join(store.Root(), ".cursor", "rules"), 0o777))
			for name, text := range map[string]string{"CLAUDE.md": "# Ours\r\n", ".cursorrules": "Be brief.", ".cursor/rules/web.mdc": "---\nglobs: web/**\n---\n"} {
				h.check(os.WriteFile(filepath.Join(store.Root(), name), []byte(text), 0o666))
			}
			h.run("git init -q -b main")
			base := h.commit("base", map[string]fact{})
			h.run("git branch side")
			ours := h.commit("main", base)
			h.run("git switch -q side")
			want := mergeFacts(base, ours, h.commit("side", base))

			for _, how := range []string{"merge", "rebase"} {
				h.run("git switch -q --detach side")
				h.run("git " + how + " -q main")
				h.expect(how, want)
				if _, err := h.try("stet", "sync", "--check"); err == nil {
					exact.Add(1)
				} else {
					h.run("stet sync")
					if h.blocksSuffice(base, how == "rebase") {
						t.Fatalf("after %s, sync changes the blocks:\n%s", how, h.run("git diff"))
					}
				}
				for _, kind := range []canon.Kind{canon.Rule, canon.Note} {
					h.check(store.Update(t.Context(), func(tx *canon.Tx) error { _, err := tx.Tidy(kind); return err }))
				}
				h.expect(how+" and tidying", want)
				h.run("git reset -q --hard")
			}
		})
	}
}
