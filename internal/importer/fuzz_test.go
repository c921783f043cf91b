package importer

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"stet/internal/plain"
)

// Every rule is fit to store and names a line of its file, and the way the file was saved makes no difference.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"---\nglobs: [\"*.ts\", 'a/**'] # why\nalwaysApply: false\n---\n# Style\n\n- Never use `any`.\n  - It hides bugs.\n",
		"Rules\n===\nAvoid:\n1. **Globals**\n2. [x] Long files\n\n| a | b |\n|-|-|\n```\ncode\n```\n<never>\nPush to main\n</never>\n<!-- c -->\n> Always run the tests. Do not skip them.\n",
		"---\npaths:\n  - src/**\n---\n<!-- stet:begin -->\n- rule 1: Ours\n<!-- stet:end -->\nUse tabs.",
	} {
		f.Add(seed)
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		read := func(text string) []Rule {
			if err := os.WriteFile(filepath.Join(root, "AGENTS.md"), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			rules, _ := Read(root, []string{"AGENTS.md"})
			return rules
		}
		rules := read(text)
		for _, r := range rules {
			if r.Text == "" || chars(r.Text) > maxRuleChars || plain.Text(r.Text+r.Body) != r.Text+r.Body || r.Line < 1 || r.Line > 1+len(text) {
				t.Fatalf("unfit to store: %+v", r)
			}
		}
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			return
		}
		if saved := read("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")); !reflect.DeepEqual(saved, rules) {
			t.Fatalf("%+v\nbut with CRLF and a mark\n%+v", rules, saved)
		}
	})
}
