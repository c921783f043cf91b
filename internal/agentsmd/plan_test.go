package agentsmd

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stet/canon"
	"stet/internal/rulebook"
)

// tree returns the text of each file under root, and "/" for each folder. Links are left out.
func tree(t *rapid.T, root string) map[string]string {
	texts := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			texts[name] = "/"
		} else if err == nil && d.Type().IsRegular() {
			texts[name] = readSmall(filepath.Join(root, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

// In any layout with one main file, each client loads the pointer and each rule once.
func TestEachClientIsToldOnce(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	entries := []canon.Entry{{N: 1, Text: "everywhere"}, {N: 2, Text: "somewhere", Globs: []string{"a"}}, {N: 3, Text: "moved", Globs: []string{"a"}, Passage: "1"}}
	rapid.Check(t, func(rt *rapid.T) {
		root := t.TempDir()
		must := func(err error) {
			if err != nil {
				rt.Fatal(err)
			}
		}
		main := rapid.SampledFrom([]string{"AGENTS.md", "CLAUDE.md"}).Draw(rt, "main")
		must(os.WriteFile(filepath.Join(root, main), []byte("Ours."), 0o666))
		for _, name := range []string{"AGENTS.md", "CLAUDE.md", ".cursorrules", ".cursor/rules/a.mdc", ".cursor/rules/b.mdc", ".windsurfrules", ".github/copilot-instructions.md"} {
			if name == main {
				continue
			}
			target := strings.Repeat("../", strings.Count(name, "/")) + main
			forms := []string{"symlink", "@" + target + "\n", "See [this](" + target + ").\n"}
			if name[0] == '.' {
				forms = append(forms, "none", "Be brief.\r\n")
			}
			form, path := rapid.SampledFrom(forms).Draw(rt, name), filepath.Join(root, name)
			if form == "none" {
				continue
			}
			must(os.MkdirAll(filepath.Dir(path), 0o777))
			if form != "symlink" || os.Symlink(target, path) != nil {
				must(os.WriteFile(path, []byte(strings.Replace(form, "symlink", target, 1)), 0o666))
			}
		}
		has := func(names ...string) bool {
			return slices.ContainsFunc(names, func(name string) bool { _, err := os.Stat(filepath.Join(root, name)); return err == nil })
		}
		sync := func(entries []canon.Entry) map[string]string {
			rules := Rules{List: func(bool) ([]canon.Entry, error) { return entries, nil }}
			_, err := Sync(root, rules, &Options{Budget: rulebook.Budget})
			must(err)
			results, err := Check(root, rules)
			must(err)
			if slices.ContainsFunc(results, func(r Result) bool { return r.Change != Unchanged }) {
				rt.Fatalf("a second sync would do %v", results)
			}
			return tree(rt, root)
		}
		before := tree(rt, root)
		for name, text := range sync(nil) {
			if changed := text != before[name]; changed != (name == main) {
				rt.Fatalf("with no rules, %s holds %q", name, text)
			}
		}

		after := sync(entries)
		for prefix, hookless := range map[string]bool{main: false, ".cursor": has(".cursor", ".cursorrules"), ".windsurf": has(".windsurfrules"), ".github": has(".github")} {
			loaded := ""
			for name, text := range after {
				if name == "AGENTS.md" || name == "CLAUDE.md" || strings.HasPrefix(name, prefix) {
					loaded += text
				}
			}
			want := map[string]int{pointer: 1, "everywhere": 1, "somewhere": 0, "moved": 0}
			if hookless {
				want["somewhere"] = 1
			}
			for words, n := range want {
				if got := strings.Count(loaded, words); got != n {
					rt.Fatalf("the reader of %s has %q %d times, want %d: %q", prefix, words, got, n, after)
				}
			}
		}
		_, err := Remove(root)
		must(err)
		if got := tree(rt, root); !maps.Equal(got, before) {
			rt.Fatalf("got back %q, want %q", got, before)
		}
	})
}
