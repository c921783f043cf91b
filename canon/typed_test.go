package canon

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// In these cases a quote stands for a backtick.
func ticks(s string) string { return strings.ReplaceAll(s, "'", "`") }

// readTyped returns the rules of a file, and the kinds of its problems.
func readTyped(t *testing.T, s *Store, file string) (entries []Entry, kinds string) {
	t.Helper()
	put(t, s, Rule, ticks(file))
	checkIndex(t, s, Rule)
	list := must(s.Entries(Rule))(t)
	for _, p := range list.Problems {
		kinds += string(p.Kind)
	}
	return list.Entries, kinds
}

func TestATypedCheckIsEnforcedOrReported(t *testing.T) {
	s := newStore(t)
	for _, typed := range []string{
		"Forbid: 'DROP'", "**Forbid:** 'DROP'", "- **forbid**: 'DROP'.", "FORBID : ''DROP''",
		"Globs: 'db/**'. Forbid: 'DROP'", "Globs: db/** Forbid: 'DROP'.", "**Globs:** 'db/**', **Forbid:** 'DROP'",
		"Earned from q, 2026-03-14. Globs: 'db/**'. Forbid: 'DROP'. <!-- id:bcdfgh -->", "Globs: 'db/**'.\nForbid: 'DROP'",
	} {
		entries, kinds := readTyped(t, s, "## 1 — A\n\n"+typed+"\n")
		edited := update(t, s, func(tx *Tx) (Entry, error) { return tx.Edit(Rule, "1", func(e *Entry) { e.Text = "B" }) })
		for _, e := range append(entries, edited) {
			if globs := strings.Join(e.Globs, ","); e.Forbid != "DROP" || kinds != "" || (globs == "db/**") != strings.Contains(typed, "db/**") {
				t.Errorf("%q: got %+v, with %q", typed, e, kinds)
			}
		}
	}
	for _, typed := range []string{
		"Forbid: DROP TABLE", `Forbid: "DROP"`, "forbid: /DROP/", "**Forbid:** DROP", "- Forbid: DROP", "1. Forbid: 'DROP'", "> Forbid: 'DROP'",
		"Forbid: 'DROP', 'TRUNCATE'", "Forbid: 'DROP' in migrations", "Forbid: 'DROP", "Forbid:\n- 'DROP'", "Forbid:\n'''\nDROP\n'''", "### Forbid\n'DROP'",
		"Forbid 'DROP'", "Forbid = 'DROP'", "Forbid - 'DROP'", "Forbid：'DROP'", "| Forbid | 'DROP' |", "'Forbid: DROP'", "'Forbid:' DROP",
		"Forbids: 'DROP'", "Forbidden: 'DROP'", "Frobid: 'DROP'", "Deny: 'DROP'", "Regex: /DROP/", "Require: DROP", "Requires: 'DROP'",
		"It loses data. Forbid: 'DROP'", "Globs: 'db/**'. Forbid: DROP TABLE", "Globs: db/** Forbid: DROP TABLE", "Tags: sql. Forbid: DROP",
		"Forbid: DROP <!-- id:bcdfgh -->", "Forbids: 'DROP' <!-- id:bcdfgh -->", "\n---\nForbid: 'DROP'",
	} {
		entries, kinds := readTyped(t, s, "## 1 — A\n\n"+typed+"\n")
		if e := entries[0]; e.Enforced() || kinds != string(UnreadField) || len(e.Globs) > 1 {
			t.Errorf("%q: got %+v, with %q", typed, e, kinds)
		}
		update(t, s, func(tx *Tx) (Entry, error) { return tx.Edit(Rule, "1", func(e *Entry) { e.Text = "B" }) })
		if after := contents(t, s, Rule); !strings.Contains(after, "DROP") || len(must(s.Entries(Rule))(t).Problems) != 1 {
			t.Errorf("%q: an edit hid it:\n%s", typed, after)
		}
	}
}

func TestATypedScopeIsReadOrReported(t *testing.T) {
	s := newStore(t)
	for _, tt := range []struct {
		typed, globs string
		problem      ProblemKind
	}{
		{"Glob: a/**", "a/**", ""},
		{"Globs: a/** and b/**", "a/**|b/**", ""},
		{"Globs: 'a/**', 'b/**', or 'c'", "a/**|b/**|c", ""},
		{"Globs: ['a/**', 'b']", "a/**|b", ""},
		{"Globs: a.go b.go", "a.go|b.go", ""},
		{"Globs: **/my notes.txt", "**/my notes.txt", ""},
		{`Globs: src\**\*.ts, lib\*.ts`, `src\**\*.ts|lib\*.ts`, ""},
		{"Globs: pages/_app.tsx, **/__tests__/**, *_test.py, test_*.py", "pages/_app.tsx|**/__tests__/**|*_test.py|test_*.py", ""},
		{"Globs: 'a/_.ts', 'b/_.ts'", "a/_.ts|b/_.ts", ""},
		{"Globs: 'db/**' (not 'src/**')", "db/**", UnreadScope},
		{"Globs: 'db/**', not 'src/**'", "db/**", UnreadScope},
		{"Globs: 'db/**' except 'db/seed/**', 'b'", "db/**", UnreadScope},
		{"Globs: 'db/**'. See 'docs/db.md'.", "db/**", UnreadScope},
		{"Globs: 'db/**' !'src/**'", "db/**", UnreadScope},
		{"Globs: db/** (not src/**, web/**)", "db/**", UnreadScope},
		{"Globs: db/** but not src/**", "db/**", UnreadScope},
		{"Globs: db/** # the schema", "db/**", UnreadScope},
		{"Globs: db/**. It matters, really.", "db/**", UnreadScope},
		{"Globs: db/**, not src/**", "db/**|not src/**", UnreadScope},
		{"Globs: src/api only", "src/api only", UnreadScope},
		{"Globs: all but 'src/**'", "all but src/**", UnreadScope},
		{"Globs: all files", "all files", UnreadScope},
		{"Globs: every file of the API", "", UnreadScope},
		{"Globs:\n- 'a/**' — the API\n- 'b/**'", "a/**", UnreadScope},
		{"Globs: 'a/**'\n'b/**'", "a/**", UnreadScope},
		{"Globs: 'a/**'\nExcept: 'a/b/**'", "a/**", UnreadScope},
		{"Globs: 'a/**'\nPaths: 'b/**'", "a/**", UnreadScope},
		{"Globs a/**", "", UnreadScope},
		{"Globs = 'a/**'", "", UnreadScope},
		{"Glbos: a/**", "", UnreadScope},
		{"> Globs: 'a/**'", "", UnreadScope},
		{"1. Globs: 'a/**'", "", UnreadScope},
		{"### Globs\n- a/**", "", UnreadScope},
		{"Applies to 'a/**'", "", UnreadScope},
		{"Be brief. Globs: 'a/**'", "", UnreadScope},
		{"'a/**'", "", UnreadScope},
		{"For 'a/b' we use tabs.\nNot: this one.\nBad: a long name\nSee 'x Globs: y'.\nRequired reading is in docs/.", "", ""},
	} {
		entries, kinds := readTyped(t, s, "## 1 — A\n\n"+tt.typed+"\n")
		if got := strings.Join(entries[0].Globs, "|"); got != tt.globs || kinds != string(tt.problem) {
			t.Errorf("%q: got %q with %q, want %q with %q", tt.typed, got, kinds, tt.globs, tt.problem)
		}
	}

	readTyped(t, s, "## 1 — A\n\nGlobs: 'db/**' (not 'src/**')\n")
	if e := update(t, s, func(tx *Tx) (Entry, error) { return tx.Edit(Rule, "1", func(*Entry) {}) }); e.Body != "(not `src/**`)" {
		t.Errorf("an edit lost the words after the globs: %+v", e)
	}
}

func TestATypedEntryIsReadOrReported(t *testing.T) {
	const (
		a      = "## 1 — A <!-- id:bbbbbb -->\n\nEarned from q, 2026-03-14. Globs: 'a'. <!-- id:bbbbbb -->"
		b      = "## 2 — B <!-- id:cccccc -->\n\nEarned from q, 2026-03-14. Globs: 'b'. <!-- id:cccccc -->"
		onlyA  = "A a;"
		onlyB  = "B b;"
		aAndB  = onlyA + onlyB
		aAbove = a + "\n\n"
	)
	s := newStore(t)
	for _, tt := range []struct {
		file, want string
		problem    ProblemKind
	}{
		{"<!--\n" + a + "\n-->\n" + b, onlyB, ""},
		{"<!-- off for now\n" + a + "\n\n<!-- removed 7 id:dddddd -->\n<!-- why -->\n" + b + "\n\n-->", "", ""},
		{"<!-- " + a + " -->\n\n" + b, onlyB, ""},
		{"<!-- " + strings.ReplaceAll(a, "\n\n", " -->\n<!-- ") + " -->\n\n" + b, onlyB, ""},
		{"<!--\n" + a + "\n" + b, aAndB, StillApplies},
		{"<!--\n" + strings.Replace(a, "A", "A -->", 1) + "\n" + b, "A --> a;" + onlyB, StillApplies},
		{aAbove + "<!-- ## C -->\nGlobs: c", onlyA, UnreadScope},
		{aAbove + "'''\n" + b + "\n'''", aAndB, StillApplies},
		{strings.Replace(a, "A", "~~A~~", 1), "~~A~~ a;", StillApplies},
		{aAbove + "- Never use var", onlyA, UnreadEntry},
		{a + "\n* Never use var\n* Nor eval\n\n" + b, aAndB, UnreadEntry},
		{aAbove + "2. Never use var", onlyA, UnreadEntry},
		{aAbove + "Never use var.", onlyA, UnreadEntry},
		{aAbove + "### Never use var\n\n" + b, aAndB, UnreadEntry},
		{aAbove + "**Never use var**\n\n" + b, aAndB, UnreadEntry},
		{aAbove + "# Never use var", onlyA, UnreadEntry},
		{aAbove + "---\nNever use var.", onlyA, UnreadEntry},
		{aAbove + "<!-- removed 2 id:cccccc -->\n\n- Never use var", onlyA, UnreadEntry},
		{"- Never use var", "", UnreadEntry},
		{"## A\nGlobs: a\n\u200b## Never use var", onlyA, UnreadEntry},
		{"## A\nGlobs: a\n\x1b[1m## Never use var", onlyA, UnreadEntry},
		{"## A\nGlobs: a\n    ## 2 — Never use var", onlyA, UnreadEntry},
		{"Never use var.", "", UnreadEntry},
		{"## A\nGlobs: a\n### Never use var\nGlobs: b", "A a,b;", UnreadEntry},
		{"## A (Globs: 'a')", "A (Globs: `a`) ;", UnreadScope},
		{"## No drops. Forbid: 'DROP'", "No drops. Forbid: `DROP` ;", UnreadField},
		{"## A\nGlobs: a\n\n- one reason\n- another\n### More\nText.", onlyA, ""},
		{aAbove + "Such as:\n- this\n\n" + b + "\n\n> - and this", aAndB, ""},
	} {
		entries, kinds := readTyped(t, s, Rule.intro()+"\n"+tt.file+"\n")
		got := ""
		for _, e := range entries {
			got += e.Text + " " + strings.Join(e.Globs, ",") + ";"
		}
		if got != tt.want || kinds != string(tt.problem) {
			t.Errorf("%q: got %q with %q, want %q with %q", tt.file, got, kinds, tt.want, tt.problem)
		}
	}

	readTyped(t, s, aAbove+"<!--\n"+b+"\n-->\n")
	if e := add(t, s, Rule, "C"); e.N != 3 || !strings.Contains(contents(t, s, Rule), ticks(b)) {
		t.Errorf("the entry in the comment lost its number or its lines:\n%s", contents(t, s, Rule))
	}
}

// Each typed-*.txt in testdata/formatted is what a release of Prettier made of typed.txt.
func TestFormattersKeepTypedGlobs(t *testing.T) {
	dir := filepath.Join("testdata", "formatted")
	source := string(must(os.ReadFile(filepath.Join(dir, "typed.txt")))(t))
	if *formatters != "" {
		prettier := filepath.Join(*formatters, "prettier")
		version := strings.TrimSpace(string(must(exec.CommandContext(t.Context(), prettier, "--version").Output())(t)))
		out := must(exec.CommandContext(t.Context(), prettier, "--parser", "markdown", filepath.Join(dir, "typed.txt")).Output())(t)
		must(0, os.WriteFile(filepath.Join(dir, "typed-"+version+".txt"), out, 0o666))(t)
	}
	s := newStore(t)
	want, kinds := readTyped(t, s, source)
	files := must(filepath.Glob(filepath.Join(dir, "typed-*.txt")))(t)
	if kinds != "" || len(want) == 0 || len(files) == 0 {
		t.Fatalf("%d rules with %q, and %d formatted files", len(want), kinds, len(files))
	}
	for _, file := range files {
		got, kinds := readTyped(t, s, string(must(os.ReadFile(file))(t)))
		if kinds == "" || strings.ReplaceAll(kinds, string(RewrittenGlobs), "") != "" {
			t.Errorf("%s: problems %q", file, kinds)
		}
		for i, e := range want {
			if !slices.Equal(got[i].Globs, e.Globs) || strings.Join(e.Globs, ", ") != strings.Trim(e.Text, "`") {
				t.Errorf("%s: %s is read as %q, and was %q", file, e.Text, got[i].Globs, e.Globs)
			}
		}
	}
}
