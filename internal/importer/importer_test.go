package importer

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"stet/internal/plain"
	"stet/internal/scope"
)

func readOne(t *testing.T, name, text string) ([]Rule, []Skip) {
	t.Helper()
	root := t.TempDir()
	file := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Read(root, []string{name})
}

// Each case gives its rules as "text | body" and its skips as "- why", a line each.
func TestPassages(t *testing.T) {
	for _, tt := range []struct{ text, want string }{
		{"- Keep functions short and\n  focused.\n- Prefer composition\nover inheritance.", "Keep functions short and focused.\nPrefer composition over inheritance."},
		{"Use tabs\nPrefer const", "Use tabs\nPrefer const"},
		{"Never edit `gen/`.\nRun `make gen` instead.", "Never edit `gen/`. Run `make gen` instead."},
		{"**Always** match `**/*.ts` first. It is faster.", "Always match `**/*.ts` first. | It is faster."},
		{"## Commit messages\n- Keep them short\n  - Because the log is narrow", "Keep them short | Because the log is narrow; Under “Commit messages”."},
		{"# Bakery\n## Conventions\n- Dates are UTC", "Dates are UTC"},
		{"When testing:\n- Use the fake clock", "Use the fake clock | Under “When testing”."},
		{"Before committing, run:\n```\nmake check\n```", "Before committing, run: | `make check`"},
		{"    You are an expert.\n\n    Code Style\n    - Functional components only.", "Functional components only.\n- a description"},

		{"Never:\n- commit secrets\n- push to main\n\nUse tabs.", "Never: commit secrets; push to main\nUse tabs."},
		{"## Don't\n1. Use `var`\n2. Edit logs\n## Do\n- Use `let`", "Don't: 1. Use `var`; 2. Edit logs\nUse `let`"},
		{"Don't\nUse jQuery\nMutate props", "Don't: Use jQuery; Mutate props"},
		{"Never:\n\nUse eval\n\nAlways:\n\n- Use strict mode", "Never: Use eval\nUse strict mode"},
		{"- Never:\n- Use eval\n- Always:\n- Use tabs", "Never: Use eval\nUse tabs\n- introduces code"},
		{"## Don't do this in tests\n- Use sleep", "Don't do this in tests: Use sleep"},
		{"Avoid the following in SQL.\n- Use SELECT *", "Avoid the following in SQL: Use SELECT *"},
		{"Do not edit these files:\n- `go.sum`", "Do not edit these files: `go.sum`"},
		{"<never>\n- Log tokens\n</never>\n- Log ids", "never: Log tokens\nLog ids"},
		{"## What not to do\n- Don't mock the database\n- Never skip tests", "Don't mock the database\nNever skip tests"},
		{"## Never commit secrets\n- Use the vault", "Never commit secrets\nUse the vault | Under “Never commit secrets”."},
		{"## Do's and Don'ts\n- Use tabs", "Use tabs | Under “Do's and Don'ts”."},
		{"## 禁止事項\n- 変数を再代入する\n- 直接プッシュする", "禁止事項: 変数を再代入する; 直接プッシュする"},

		{"This is a shop.\n\n- Log files are in tmp", "- a description\n- a description"},
		{"- `npm test` - Run the tests\n- Build: `make`\n- Run `make dev` to start it", "- a command\n- a command\n- a command"},
		{"## Commands\n- Run `make lint` before a commit", "Run `make lint` before a commit | Under “Commands”."},
		{"````\n```\n- Use tabs\n```\n````\n<!--\n- Use tabs\n-->\n| Use tabs |", "- code\n- a comment\n- a table"},
		{"See @AGENTS.md", "- points to another file or page"},
		{"- Use " + strings.Repeat("long ", 200), "- over 1,000 characters"},
		{"A shop.\n<!-- stet:begin -->\n- Use tabs\n<!-- stet:end -->\n- Use spaces", "Use spaces\n- a description"},
	} {
		rules, skipped := readOne(t, "CLAUDE.md", tt.text)
		var got []string
		for _, r := range rules {
			got = append(got, strings.TrimSuffix(r.Text+" | "+plain.Line(r.Body), " | "))
		}
		for _, s := range skipped {
			got = append(got, "- "+s.Why)
		}
		if got := strings.Join(got, "\n"); got != tt.want {
			t.Errorf("%q gave\n%s\nwant\n%s", tt.text, got, tt.want)
		}
	}
}

func TestScopes(t *testing.T) {
	const mdc, none = ".cursor/rules/a.mdc", "skipped"
	for _, tt := range []struct{ name, head, want string }{
		{mdc, "---\ndescription: a: b\nglobs: *.ts, src/*.{a,b}\n---", "**/*.ts src/*.{a,b}"},
		{mdc, "\n--- \nGlobs : [\n  \"a/**\", # the app\n  'b/**',\n]\n---", "a/** b/**"},
		{mdc, "---\ndescription: |\n  globs: x\n  - y\nglobs:\n- a/**\n\n- '!a/gen/**'\n---", "a/** !a/gen/**"},
		{mdc, "---\nglobs: a/**\n", none},
		{mdc, "---\nglobs: a/**\nalwaysApply: \"True\" # on\n---", ""},
		{mdc, "---\nglobs: []\nalwaysApply: false\n---", none},
		{mdc, "---\nglobs: null\n---", none},
		{mdc, "---\nglobs: ../x\n---", none},
		{mdc, "", none},
		{"web/" + mdc, "---\nglobs: *.ts, src/**, web/lib/**\n---", "web/**/*.ts web/src/** web/lib/**"},
		{"web/" + mdc, "---\nalwaysApply: true\n---", "web/**"},
		{".claude/rules/x/a.md", "---\npaths: >\n  a/**,\n  b/**\n---", "a/** b/**"},
		{".claude/rules/a.md", "---\nGlob: `a/**`; 'b/**'\n---", "a/** b/**"},
		{".claude/rules/a.md", "# Title\n\n---\npaths:\n  - a/**\n---", none},
		{".claude/rules/a.md", "----\npaths: a/**\n----", none},
		{".claude/rules/a.md", "description: x\nglobs: *.ts", none},
		{".claude/rules/CLAUDE.md", "", ""},
		{".claude/CLAUDE.md", "---\n", ""},
		{"app/[id]/AGENTS.md", "", "app/[id]/**"},
		{".github/instructions/a.instructions.md", "---\napplyTo: '**'\n---", ""},
		{".github/instructions/a.instructions.md", "", none},
		{".windsurf/rules/a.md", "---\ntrigger: glob\nglobs: *.py\n---", "**/*.py"},
		{".windsurf/rules/a.md", "---\ntrigger: model_decision\nglobs: *.py\n---", none},
		{".windsurf/rules/a.md", "---\ntrigger: always_on\n---", ""},
	} {
		for _, encode := range []func(string) string{
			func(s string) string { return s },
			func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
			func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" },
		} {
			text := encode(tt.head + "\n- Use tabs\n")
			rules, skipped := readOne(t, tt.name, text)
			got := none
			if len(rules) > 0 {
				got = strings.Join(rules[0].Globs, " ")
			}
			if got != tt.want || len(rules)+len(skipped) != 1 {
				t.Errorf("%s holding %q gave %v and %v, want the scope %q", tt.name, text, rules, skipped, tt.want)
			}
		}
	}
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// The hook knows that a tool already has a rule by finding its text in the source.
func TestTextIsAPieceOfTheSource(t *testing.T) {
	line := rapid.SampledFrom([]string{"", "# Web", "## Never", "Don't:", "Use these:", "- Use tabs", "  - Keep it **short**", "1. Add a test. It helps.",
		"- [x] Pin versions", "  and so on", "This is a shop.", "Prefer const", "> Avoid globals", "- ", "-", "**", ":", "---", "@a"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(line, 0, 12).Draw(t, "lines"), "\n")
		var x extractor
		x.walk(outline(text), setting{})
		for _, r := range x.rules {
			if !strings.Contains(letters(text), letters(r.Text)) {
				t.Fatalf("%q is not in\n%s", r.Text, text)
			}
		}
	})
}

// STET_REAL_FILES names a folder of other projects' rule files, with their scopes in expected.json.
func TestRealFiles(t *testing.T) {
	dir := os.Getenv("STET_REAL_FILES")
	if dir == "" {
		t.Skip("STET_REAL_FILES is not set")
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var expected struct {
		Files map[string]struct {
			Place   string `json:"place_at"`
			Mode    string
			Imports []string
			Match   []string `json:"should_match"`
			Miss    []string `json:"should_not_match"`
		}
	}
	if err := json.Unmarshal(read("expected.json"), &expected); err != nil || len(expected.Files) == 0 {
		t.Fatalf("expected.json lists no files: %v", err)
	}
	for name, want := range expected.Files {
		text := string(read(name))
		rules, _ := readOne(t, want.Place, text)
		if (len(rules) == 0) != (want.Mode == "on-request" || len(want.Imports) > 0) {
			t.Errorf("%s, which is %s, gave %d rules", name, want.Mode, len(rules))
		}
		for _, r := range rules {
			s, err := scope.Compile(dir, r.Globs, false)
			if err != nil || (len(r.Globs) > 0) != (want.Mode == "globs") || slices.ContainsFunc(want.Miss, s.Match) ||
				slices.ContainsFunc(want.Match, func(path string) bool { return !s.Match(path) }) {
				t.Errorf("%s gave the scope %q: %v", name, r.Globs, err)
			}
			if !strings.Contains(letters(text), letters(r.Text)) {
				t.Errorf("%s does not hold %q", name, r.Text)
			}
		}
	}
}
