package importer

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// Units are pieces of their file that do not overlap, a move loses no other text, and the way the file was saved makes no difference.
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
		found, _ := readOne(t, root, "AGENTS.md", text)
		if len(found) == 0 || found[0].Rules {
			return
		}
		file, last := found[0], 0
		for _, u := range file.Units {
			if u.Line <= last || u.Last < u.Line || !strings.HasSuffix(strings.Join(file.lines[u.Line-1:u.Last], "\n"), u.Text) || u.Entry().Text == "" {
				t.Fatalf("after line %d: %+v", last, u)
			}
			last = u.Last
		}
		if len(file.Units) > 1 {
			rest, _ := readOne(t, root, "AGENTS.md", string(file.Without(file.Units[:1], []string{"a"})))
			if kept := file.Units[len(file.Units)-1].Text; len(rest) > 0 && !strings.Contains(strings.Join(rest[0].lines, "\n"), strings.TrimSpace(kept)) {
				t.Fatalf("moving the first unit lost %q", kept)
			}
		}
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			return
		}
		if saved, _ := readOne(t, root, "AGENTS.md", "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")); len(saved) == 0 || !reflect.DeepEqual(saved[0].Units, file.Units) {
			t.Fatalf("%+v\nbut with CRLF and a mark\n%+v", file.Units, saved)
		}
	})
}

func FuzzSpellings(f *testing.F) {
	f.Add(`^(a|b[cd])\s+x?.*\.go$`)
	f.Fuzz(func(t *testing.T, expr string) {
		re, err := regexp.Compile(expr)
		for _, text := range matchesOf(expr) {
			// Anchors and word boundaries that cannot match are spelt all the same.
			if err == nil && !strings.ContainsAny(expr, `^$\[`) && !re.MatchString(strings.ReplaceAll(text, "*", "x")) {
				t.Fatalf("%q does not match %q", expr, text)
			}
		}
	})
}

func FuzzSuggestions(f *testing.F) {
	f.Add("```json\n" + `{"units":[{"id":1,"globs":["a"],"pin":true},{"id":"x"}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		all, _, _ := Suggestions(reply)
		if slices.ContainsFunc(all, func(s Suggestion) bool { return s.Pinned || s.Allow != nil }) {
			t.Fatalf("a model set what only a person may: %+v", all)
		}
	})
}
