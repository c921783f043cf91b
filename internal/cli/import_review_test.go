package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stet/internal/ops"
)

func TestImportReview(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{"CLAUDE.md": "- Sort `a.go`.\n- `b.go` は編集しない。\n- Be brief.\n", "a.go": "", "b.go": ""} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for typed, want := range map[string]string{
		"\n\n\n":                           "a.go b.go -",
		"leave\nback\nkeep\nnone\n\n":      "a.go - -",
		"globs\nc.go\nglobs\n*.go\nd\nt\n": "*.go b.go all",
		"n\nreview\non\ngit push\n\n":      "- - git push",
		"\nquit\n":                         "quit",
		"\n":                               "quit",
	} {
		var out strings.Builder
		c := newConsole(strings.NewReader(typed), &out, &out)
		p, err := c.projectAt(root)
		if err != nil {
			t.Fatal(err)
		}
		plan, err := p.PlanImport(t.Context(), ops.ImportOptions{})
		if err == nil {
			err = reviewImport(t.Context(), c, p, plan)
		}
		var got []string
		for _, u := range plan.Units {
			switch {
			case !u.Take:
				got = append(got, "-")
			case !u.Scoped():
				got = append(got, "all")
			default:
				got = append(append(got, u.Globs...), u.On...)
			}
		}
		if errors.Is(err, errQuit) {
			got = []string{"quit"}
		} else if err != nil {
			t.Fatal(err)
		}
		if strings.Join(got, " ") != want || !strings.Contains(out.String(), "Sort `a.go`."+strings.Repeat(" ", 27)+"│ ") || !strings.Contains(out.String(), "│ Sort `a.go`. [a.go]") {
			t.Errorf("%q gave %q, want %q\n%s", typed, got, want, &out)
		}
	}
}
