package importer

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stet/internal/files"
	"stet/internal/plain"
	"stet/internal/scope"
)

// project has the files that the cases name.
var project = []string{"Makefile", "go.mod", "README.md", "api/a.go", "db/migrations/1.sql", "docs/a.mdx", "gen/a.go", "script/release", "web/app/a.tsx", "web/a_test.go"}

func readOne(t testing.TB, root, name, text string) ([]*File, []Skip) {
	t.Helper()
	for name, text := range map[string]string{name: text, "Makefile": "deploy:\n", "README.md": ""} {
		file := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return Read(root, []string{name}, files.NewIndex(root, slices.Clone(project), false))
}

func unitsOf(t testing.TB, name, text string) ([]Unit, []Skip) {
	t.Helper()
	found, skipped := readOne(t, t.TempDir(), name, text)
	if len(found) == 0 {
		return nil, skipped
	}
	return found[0].Units, skipped
}

// Each case gives its rules, a line each, with "/" for a line end.
func TestUnits(t *testing.T) {
	for _, tt := range []struct{ text, want string }{
		{"- Keep functions short and\n  focused.\n- Prefer const", "Keep functions short and focused.\nPrefer const"},
		{"Use tabs\nPrefer const", "Use tabs/Prefer const"},
		{"If you skip this, your code will:\n1. Fail at start-up\n2. Lose data\n\nBe brief.", "If you skip this, your code will:/1. Fail at start-up/2. Lose data\nBe brief."},
		{"After a schema change, always:\n\n- migrate\n- seed", "After a schema change, always://- migrate/- seed"},
		{"Always run these:\n```\nmake a\n\n# b\n```", "Always run these:/```/make a//# b/```"},
		{"Sizes.\n| a | b |\n|-|-|\n| 1 | 2 |\n\nBe brief.", "Sizes./| a | b |/|-|-|/| 1 | 2 |\nBe brief."},
		{"## Pitfalls to avoid\n- **Validate the id** - create throws\n- Sleep", "Pitfalls to avoid/- **Validate the id** - create throws\nPitfalls to avoid/- Sleep"},
		{"# Shop\n## Tests\nUse the clock.\n\nIt is fake.\n### Never\n1. Sleep", "Shop › Tests/Use the clock.//It is fake.\nShop › Tests › Never/1. Sleep"},
		{"## Style\nNever do these:\n### Use eval\nIt is slow.", "Style/Never do these:/### Use eval/It is slow."},
		{"Never:\n\nUse eval.\n\nPush to main.\n\nAlways:\n\n- Test", "Never://Use eval.//Push to main.\nAlways://- Test"},
		{"- Never:\n- Use eval", "CLAUDE.md/- Never:/- Use eval"},
		{"<never>\n\nLog tokens.\n\nLog names.\n\n</never>\n\nLog ids.", "CLAUDE.md/<never>//Log tokens.//Log names.//</never>\nLog ids."},
		{"## Never commit secrets\n## 禁止事項\n- 再代入\n- 直接プッシュ", "Never commit secrets\n禁止事項/- 再代入\n禁止事項/- 直接プッシュ"},
		{"<!-- c -->\nA shop.\n<!-- stet:begin -->\n- Use tabs\n<!-- stet:end -->\n- Use spaces", "A shop.\nUse spaces"},
	} {
		units, _ := unitsOf(t, "CLAUDE.md", tt.text)
		var got []string
		for _, u := range units {
			got = append(got, strings.ReplaceAll(strings.TrimSpace(u.Entry().Text+"\n"+u.Entry().Body), "\n", "/"))
		}
		if got := strings.Join(got, "\n"); got != tt.want {
			t.Errorf("%q gave\n%s\nwant\n%s", tt.text, got, tt.want)
		}
	}
}

// A "?" marks a scope that is too doubtful to move by.
func TestNamedScopes(t *testing.T) {
	for _, tt := range []struct{ text, want string }{
		{"Never edit `gen/`.", "gen/**"},
		{"Handler in api/a.go, und `web/app`.", "api/a.go web/app/**"},
		{"db/migrationsは編集しない。", "db/migrations/**"},
		{"Name `*_test.go` files well.", "**/*_test.go"},
		{"## `web/`\n### Copy\nBe brief.", "web/**"},
		{"## Data\nIt is in `db/`.\n\nNever edit `db/migrations/1.sql`.", "db/**"},
		{"## Style\nBe brief.\n\nSo is `api/`.", ""},
		{"Be brief. So is `api/`.", "api/**"},
		{"Be brief. So is `api/`." + strings.Repeat(" And so on.", 30), "api/** ?"},
		{"Pass `*,` and export `a.*`.", ""},
		{"| a |\n|-|\n| `api/` |\n| `db/` |", ""},
		{"Never edit `lib/`, and/or `docs`.", ""},
		{"Read `README.md` and [this](api/a.go) first.", ""},
		{"- `api/`: handlers\n- `db/` - data\n- `web/` (pages)", ""},
		{"Mind `api/`, `db/`, `docs/`, `gen/` and `web/`.", ""},
		{"Ask before `make deploy`.", "make deploy ?"},
		{"Ask before `script/release --all`.", "script/release ?"},
		{"Never `git push --force <branch>`.", "git push --force ?"},
		{"Ask before `make tea` or `cargo publish`, and avoid `as any`.", ""},
	} {
		units, _ := unitsOf(t, "CLAUDE.md", tt.text)
		got := slices.Concat(units[0].Globs, units[0].On)
		if len(got) > 0 && units[0].Caution != "" {
			got = append(got, "?")
		}
		if got := strings.Join(got, " "); got != tt.want || len(units) != 1 {
			t.Errorf("%q gave %d units, the first for %q; want one for %q", tt.text, len(units), got, tt.want)
		}
	}
}

func TestHookifyPatterns(t *testing.T) {
	for expr, want := range map[string]string{
		`\.tsx?$`: "**/*.ts **/*.tsx", `^src/.*\.go$`: "src/**/*.go", `migrations/`: "**/migrations/**", `\.env`: "**/*.env*", `\d+\.sql`: "",
	} {
		if got := strings.Join(globsFor(expr), " "); got != want {
			t.Errorf("%s gave the globs %q, want %q", expr, got, want)
		}
	}
	for expr, want := range map[string]string{
		`rm\s+-rf`: "rm -rf", `git\s+push.*--force|dd\s+if=`: "git push --force,dd if=*", `curl.*\|\s*sh`: "",
	} {
		if got := strings.Join(commandsFor(expr), ","); got != want {
			t.Errorf("%s gave the commands %q, want %q", expr, got, want)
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
		{".claude/rules/a.md", "---\npaths: [\"*.go\", \"/a.go\"]\n---", "**/*.go a.go"},
		{".kiro/steering/a.md", "---\ninclusion: fileMatch\nfileMatchPattern: 'web/**'\n---", "web/**"},
		{".kiro/steering/a.md", "---\ninclusion: manual\n---", none},
		{".kiro/steering/a.md", "", ""},
		{".clinerules", "", ""},
		{".clinerules/a.md", "---\npaths:\n  - a/**\n---", "a/**"},
		{".clinerules/workflows/a.md", "", none},
		{"web/.roo/rules/a.md", "", "web/**"},
		{".roo/rules-debug/a.md", "", none},
		{".devin/rules/a.md", "---\ntrigger: glob\nglobs: *.py\n---", "**/*.py"},
		{"api/GEMINI.md", "", "api/**"},
		{"api/AGENTS.override.md", "", "api/**"},
		{".github/instructions/a.instructions.md", "---\napplyTo: a/**\nexcludeAgent: \"coding-agent\"\n---", none},
		{".github/instructions/a.instructions.md", "---\napplyTo: a/**\nexcludeAgent: [code-review]\n---", "a/**"},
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
			rules, skipped := unitsOf(t, tt.name, text)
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
		rules, _ := unitsOf(t, want.Place, text)
		if (len(rules) == 0) != (want.Mode == "on-request") {
			t.Errorf("%s, which is %s, gave %d rules", name, want.Mode, len(rules))
		}
		for _, r := range rules {
			s, err := scope.Compile(dir, r.Globs, false)
			if err != nil || (r.ScopedBy == ByFile) != (want.Mode == "globs") || slices.ContainsFunc(want.Miss, s.Match) ||
				slices.ContainsFunc(want.Match, func(path string) bool { return !s.Match(path) }) {
				t.Errorf("%s gave the scope %q: %v", name, r.Globs, err)
			}
			if !strings.Contains(plain.Text(text), r.Text) {
				t.Errorf("%s does not hold %q", name, r.Text)
			}
		}
	}
}
