package canon

import (
	"fmt"
	"strings"
	"testing"

	"stet/internal/plain"
)

// In these files a quote stands for a backtick.
var readCases = []struct{ name, file, want, problem string }{
	{"ours", "# Rules\n\n## 3 — Use \\_x\\_ and 'a\\*b' <!-- id:bcdfgh -->\n\nEarned from q, 2026-03-14. Tags: 't'. Globs: '*.{a,b}', 'c/**'. <!-- id:bcdfgh -->\n\n> one <!-- id:bcdfgh -->\n>\n> \\## 9 — two <!-- id:bcdfgh -->\n",
		"3 Use _x_ and `a\\*b` [*.{a,b} | c/**] {t} \"one\\n\\n## 9 — two\"\n", ""},
	{"original", "## 1 — A — b\n\n*Earned from a correction, 2026-03-14. Tags: x, y. Globs: **/*.test.*, src/**. Hits: 2.*\n\nBody.\n\n## 4 — C\n\n*Learned 2026-03-14. Globs: src/**.*\n",
		"1 A — b [**/*.test.* | src/**] {x | y} \"Body.\"\n4 C [src/**]\n", ""},
	{"original, braces split", "## 1 — A\n\n*Learned 2026-03-14. Globs: *.{a, b}, c.*\n", "1 A [*.{a, b} | c]\n", ""},
	{"original, glued", "## 1 — A\n\n*Earned from q, 2026-03-14. Hits: 1.*## 2 — B\n\n*Earned from q, 2026-03-14. Globs: b. Hits: 1.*## 2 — C\n", "1 A\n2 B [b]\n2 C\n", ""},
	{"prettier, escaped", "## 1 — A\n\n_Learned 2026-03-14. Globs: my_dir/\\**._\n", "1 A [my_dir/**]\n", ""},
	{"prettier, swapped", "## 1 — A\n\n_Learned 2026-03-14. Globs: src/\\**/_.ts, b.json.*\n", "1 A [src/**/*.ts | b.json]\n", ":3: a formatter rewrote"},
	{"prettier, bold", "## 1 — A\n\n_Learned 2026-03-14. Globs: \\**/_.test._, **/**tests**/**._\n", "1 A [**/*.test.* | **/__tests__/**]\n", ":3: a formatter rewrote"},
	{"wrapped", "## 1 — A <!-- id:bcdfgh -->\n\nEarned from a correction, 2026-03-14. Tags: 't'.\nGlobs: 'a',\n'b'. <!-- id:bcdfgh -->\n", "1 A [a | b] {t}\n", ""},
	{"original, wrapped", "## 1 — A\n\n*Earned from a correction,\n2026-03-14. Globs: a,\nb.*\nBody\n", "1 A [a | b] \"Body\"\n", ""},
	{"hand-typed", "## Wrap errors with \\%w\n## 404 pages link home\nglobs: web/**\n##  7. Short\n**Globs:** 'a', b\nLearned the hard way.\n## 2-factor login\n- Tags: x\n- GLOBS: **/*.go\n",
		"- Wrap errors with \\%w\n- 404 pages link home [web/**]\n- 2-factor login [**/*.go] {x}\n7 Short [a | b] \"Learned the hard way.\"\n", ""},
	{"globs as a list", "## 1 — A\nGlobs:\n\n- 'a/**'\n- b/**\n\nBody\n## 2 — B\nGlobs: a/*.go b/**, docs/my notes.txt\n",
		"1 A [a/** | b/**] \"Body\"\n2 B [a/*.go | b/** | docs/my notes.txt]\n", ""},
	{"a design pattern", "## 1 — A\nPattern: one store for each page.\n", "1 A \"Pattern: one store for each page.\"\n", ""},
	{"sentences that open with a key", "## 1 — A\nTags: must be lower case.\nGlob: patterns start at the root.\n", "1 A \"Tags: must be lower case.\\nGlob: patterns start at the root.\"\n", ""},
	{"body rewrapped", "## 1 — A <!-- id:bcdfgh -->\n\n> one <!-- id:bcdfgh --> two <!-- id:bcdfgh -->\n", "1 A \"one\\ntwo\"\n", ""},
	{"other dashes", "## 1 - A\n## 2 – B\n## 3 -- C\n## 4—D\n## 5: E\n", "1 A\n2 B\n3 C\n4 D\n5 E\n", ""},
	{"rarer dashes", "## 1 \u2010 A\n## 2 \u2011 B\n## 3 \u2012 C\n## 4 \uff0d D\n", "1 A\n2 B\n3 C\n4 D\n", ""},
	{"other dates", "## 1 — A\nLearned 14.03.2026. GLOBS: a\n## 2 — B\n*Earned from q, March 14th, 2026. globs : b.*\n## 3 — C\nLearned 3/14/26 10:30. Globs:c\n", "1 A [a]\n2 B [b]\n3 C [c]\n", ""},
	{"globs in quotes", "## 1 — A\n*Learned 2026. Globs: \"a\".*\n## 2 — B\nGlobs: [\"b/**\", \"c\"]\n## 3 — C\nGlobs: “a/**”; b/**\n", "1 A [a]\n2 B [b/** | c]\n3 C [a/** | b/**]\n", ""},
	{"heading of another level", "## 1 — A\n### 2 — B\n", "1 A \"### 2 — B\"\n", `:2: this is not read as an entry; start the line with "## "`},
	{"heading with no space", "##Be kind\n", "", ":1: this is not read as an entry"},
	{"subheadings and code", "## 1 — A\n### 1. B\n'''\n##c\nPaths: d/\n'''\nFiles: keep them short\n", "1 A \"### 1. B\\n```\\n##c\\nPaths: d/\\n```\\nFiles: keep them short\"\n", ""},
	{"scope cut off", "## 1 — A\n---\nGlobs: a\n", "1 A\n", ":3: these globs are under no"},
	{"scope by another name", "## 1 — A\n**Paths:** a/**\n", "1 A \"**Paths:** a/**\"\n", ":2: rule 1 applies to every file"},
	{"plain paths by another name", "## 1 — A\nPaths: a/b, c\n", "1 A \"Paths: a/b, c\"\n", ":2: rule 1 applies to every file"},
	{"prose that opens with a path", "## 1 — A\nFiles: dist/ is generated\nPath: /a, not /b\n", "1 A \"Files: dist/ is generated\\nPath: /a, not /b\"\n", ""},
	{"prose that opens with emphasis", "## 1 — A\nScope: **all** we ship\n", "1 A \"Scope: **all** we ship\"\n", ""},
	{"a ticket's number", "## 1 — A\n#123 — the bug\n", "1 A \"#123 — the bug\"\n", ""},
	{"full-width colon", "## 1 — A\n*Learned 2026. Globs：a/b.*\n", "1 A\n", ":2: rule 1 applies to every file"},
	{"some lines end in CR", "# Rules\r\r## 1 — A\r\n## 2 — B\n", "2 B\n", ":1: some lines here end in CR alone"},
	{"scope added by hand", "## 1 — A <!-- id:bcdfgh -->\n\nEarned from q, 2026-03-14. <!-- id:bcdfgh -->\nGlobs: a/**\n", "1 A [a/**]\n", ""},
	{"heading retyped", "## 1 — New words\n\nLearned 2026-03-14. Globs: 'a'. <!-- id:bcdfgh -->\n", "1 New words [a]\n", ""},
	{"copied", "## 2 — B <!-- id:bcdfgh -->\nLearned 2026. Globs: 'b'. <!-- id:bcdfgh -->\n## 1 — A <!-- id:bcdfgh -->\nLearned 2026. Globs: 'a'. <!-- id:bcdfgh -->\n", "1 A [a]\n2 B [b]\n", ""},
	{"interleaved", "## 1 — A <!-- id:bbbbbb -->\n## 1 — B <!-- id:cccccc -->\n\nLearned 2026. Globs: 'a'. <!-- id:bbbbbb -->\nLearned 2026. Globs: 'b'. <!-- id:cccccc -->\n> for a <!-- id:bbbbbb -->\n", "1 A [a] \"for a\"\n1 B [b]\n", ""},
	{"removed, then brought back by a merge", "## 1 — A <!-- id:bbbbbb -->\n\nLearned 2026. Globs: 'a'. <!-- id:bbbbbb -->\n<!-- removed 1 id:bbbbbb -->\n", "", ""},
	{"conflict markers", "<<<<<<< HEAD\n## 1 — A\n*Learned 2026. Globs: a.*\n||||||| base\n## 1 — Old\n=======\n## 1 — B\n*Learned 2026. Globs: b.*\n>>>>>>> other\n", "1 A [a]\n1 B [b]\n", ""},
	{"two edits", "## 1 — A <!-- id:bbbbbb.cccc -->\n## 1 — B <!-- id:bbbbbb.cccc -->\n\nLearned 2026. Globs: 'a'. <!-- id:bbbbbb -->\n", "1 A [a]\n1 B [a]\n", "2 versions"},
	{"fenced and commented out", "'''\n## 1 — Example\n'''\n<!--\n## 2 — Off\n-->\n## 3 — On\n", "3 On\n", ""},
	{"fence never closed", "## 1 — A\n'''\n## 2 — B\n", "1 A \"```\"\n2 B\n", ""},
	{"later fields", "## 1 — A <!-- id:bbbbbb -->\nLearned 2026. Globs: 'a'. <!-- id:bbbbbb -->\nAnchor: 'x' <!-- id:bbbbbb -->\n", "1 A [a]\n", ""},
	{"orphan", "## 1 — A <!-- id:bbbbbb -->\nLearned 2026. Globs: 'a'. <!-- id:cccccc -->\n", "1 A\n", ":2: this line has the id cccccc"},
	{"bad glob", "## 1 — A\nGlobs: 'a{b'\n", "1 A [a{b]\n", ":1: rule 1 has a bad glob"},
	{"control codes and Windows-1252", "## 1 \x97 caf\xe9 \x1b[31m\n", "1 café \ufffd[31m\n", ""},
}

func TestRead(t *testing.T) {
	s := newStore(t)
	saves := map[string]func(string) string{
		"as is":           func(s string) string { return s },
		"CRLF and a mark": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"trailing spaces": func(s string) string { return strings.TrimSuffix(strings.ReplaceAll(s, "\n", "  \n"), "\n") },
		"UTF-16": func(s string) string {
			_, utf16, _ := plain.Decode([]byte("\xff\xfe"))
			return string(utf16.Encode(plain.Repair(s)))
		},
	}
	for _, tt := range readCases {
		for how, save := range saves {
			put(t, s, Rule, save(strings.ReplaceAll(tt.file, "'", "`")))
			list := must(s.Entries(Rule))(t)
			if got := summary(list.Entries); got != tt.want {
				t.Errorf("%s, %s: got\n%swant\n%s", tt.name, how, got, tt.want)
			}
			if tt.problem == "" && len(list.Problems) > 0 ||
				tt.problem != "" && (len(list.Problems) != 1 || !strings.Contains(list.Problems[0].String(), tt.problem)) {
				t.Errorf("%s, %s: problems %v, want %q", tt.name, how, list.Problems, tt.problem)
			}
			checkIndex(t, s, Rule)
		}
	}
}

// Entries without an id are known by this digest, in tombstones and in journals.
func TestDerivedIDIsStable(t *testing.T) {
	s := newStore(t)
	put(t, s, Rule, "## 1 — Prices are in cents\n")
	if got := must(s.Find(Rule, "1"))(t).ID; got != "nr29fdvckn" {
		t.Errorf("got %s", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, tt := range readCases {
		f.Add(strings.ReplaceAll(tt.file, "'", "`"))
	}
	f.Add(ticks("<!-- ## 1 — A <!-- id:bb -->\n\nLearned 2026. Globs: 'a'. <!-- id:bb --> -->\n## 2 — B <!-- id:cc -->\nLearned 2026. Globs: b/_.go, c/_. <!-- id:cc -->\n- c\n"))
	f.Add(ticks("## 1 — A\n*Learned 2026. Globs: a (not b), c/**.*\n<!-- ## 2 — B -->\nGlobs: 'b' but 'c'. Forbid: 'x'\n"))
	s, _, err := Init(f.Context(), f.TempDir())
	must(s, err)(f)
	f.Fuzz(func(t *testing.T, file string) {
		put(t, s, Rule, file)
		list, _ := s.Entries(Rule)
		for _, e := range list.Entries {
			if all := e.Text + e.Body + e.From + e.Date + strings.Join(e.Globs, "") + strings.Join(e.Tags, ""); e.Text == "" || plain.Text(all) != all {
				t.Fatalf("unfit to show: %+v", e)
			}
		}
		checkIndex(t, s, Rule)
	})
}

func TestDerivedIDsDoNotCollide(t *testing.T) {
	s := newStore(t)
	var b strings.Builder
	for n := 1; n <= 10000; n++ {
		fmt.Fprintf(&b, "## %d — Rule number %d about things\n", n, n)
	}
	put(t, s, Rule, b.String())
	if list := must(s.Entries(Rule))(t); len(list.Entries) != 10000 || len(list.Problems) > 0 {
		t.Errorf("%d entries, problems %v", len(list.Entries), list.Problems)
	}
}
