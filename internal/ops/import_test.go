package ops

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stet/canon"

	_ "stet/internal/testing/seeded"
)

// markdownPieces each hold "%d", so that every line can be told from every other.
var markdownPieces = []string{
	"# Title %d", "## Section %d", "### In `api/` %d", "Part %d\n---",
	"Plain words %d.", "Never edit `gen/` %d.", "Vorher %d, und\nweiter %[1]d.", "api/ は編集しない %d。", "Lead %d:", "**Bold %d**",
	"- item %d", "- item in `api/` %d\n  wrapped %[1]d\n  - below %[1]d", "* star %d", "1. step in `gen/` %d", "> quoted %d",
	"```sh\n# code %d\n\n\techo  %[1]d\n```", "    indented %d", "| head %d | b |\n|---|---|\n| `api/` %[1]d | c |",
	"<!-- comment %d -->", "<rules%d>", "</rules%d>", "[link%d]: https://example.com", "Ask before `git push` %d.",
}

func TestAnImportKeepsEveryLineAndIsUndone(t *testing.T) {
	base := t.TempDir()
	rapid.Check(t, func(rt *rapid.T) {
		var b strings.Builder
		for i, piece := range rapid.SliceOfN(rapid.SampledFrom(markdownPieces), 1, 14).Draw(rt, "pieces") {
			b.WriteString(fmt.Sprintf(piece, 100+i) + rapid.SampledFrom([]string{"\n", "\n\n", "\n\n\n"}).Draw(rt, "gap"))
		}
		source := b.String()
		saved := strings.ReplaceAll(source, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(rt, "line end"))
		if rapid.Bool().Draw(rt, "bare") {
			saved = "\ufeff" + strings.TrimRight(saved, "\r\n")
		}
		name := rapid.SampledFrom([]string{"CLAUDE.md", "api/AGENTS.md"}).Draw(rt, "file")
		root, err := os.MkdirTemp(base, "") //nolint:usetesting // a rapid.T has no TempDir, and base is one
		must(rt, err)
		for name, text := range map[string]string{name: saved, "api/a.go": "", "gen/a.go": ""} {
			must(rt, errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o777), os.WriteFile(filepath.Join(root, name), []byte(text), 0o666)))
		}
		before := treeOf(rt, root)

		p, err := Open(root, func(string) {})
		must(rt, err)
		plan, err := p.PlanImport(t.Context(), ImportOptions{Move: rapid.Bool().Draw(rt, "move")})
		must(rt, err)
		for _, u := range plan.Units {
			must(rt, plan.Choose(t.Context(), u, ImportChoice{Take: !u.Barred && rapid.Bool().Draw(rt, "take")}))
		}
		result, err := p.Import(t.Context(), plan, false)
		must(rt, err)

		lines := strings.Split(source, "\n")
		ranges := result.Files[0].Other
		for _, r := range result.Rules {
			if ranges = append(ranges, [2]int{r.Line, r.Last}); !strings.HasSuffix(strings.Join(lines[r.Line-1:r.Last], "\n"), r.Text) {
				rt.Fatalf("lines %d-%d are not %q", r.Line, r.Last, r.Text)
			}
		}
		for _, s := range result.Skipped {
			ranges = append(ranges, [2]int{s.Line, s.Last})
		}
		var rules []canon.Entry
		if p.Exists() {
			list, err := p.store.Entries(canon.Rule)
			must(rt, err)
			rules = list.Entries
		}
		for i, r := range result.Rules {
			if want := r.Entry(); rules[i].Text != want.Text || strings.Trim(rules[i].Body, "\n") != strings.Trim(collapseBlanks(want.Body), "\n") {
				rt.Fatalf("%q, %q was stored as %q, %q", want.Text, want.Body, rules[i].Text, rules[i].Body)
			}
		}
		everything := treeOf(rt, root)[name] + fmt.Sprint(rules)
		for i, line := range lines {
			holders := len(slices.DeleteFunc(slices.Clone(ranges), func(r [2]int) bool { return i+1 < r[0] || i+1 > r[1] }))
			if line != "" && (holders != 1 || !strings.Contains(everything, strings.TrimLeft(line, "#*- "))) {
				rt.Fatalf("line %d, %q, is accounted for %d times, in\n%s", i+1, line, holders, everything)
			}
		}

		if len(result.Rules) > 0 {
			_, err = p.UndoImport(t.Context())
			must(rt, err)
		}
		if after := treeOf(rt, root); !maps.Equal(before, after) {
			rt.Fatalf("the undo left %q, not %q", after, before)
		}
	})
}

func collapseBlanks(text string) string {
	for strings.Contains(text, "\n\n\n") {
		text = strings.ReplaceAll(text, "\n\n\n", "\n\n")
	}
	return text
}

func must(t *rapid.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func treeOf(t *rapid.T, root string) map[string]string {
	tree := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			data, _ := os.ReadFile(filepath.Join(root, name))
			tree[name] = string(data)
		}
		return err
	}))
	return tree
}
