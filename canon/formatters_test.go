package canon

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stet/internal/plain"
)

var (
	formatters = flag.String("formatters", "", "a node_modules/.bin with prettier and markdownlint, to write testdata/formatted again")
	samples    = flag.Int("samples", 16, "how many random entries to give the formatters")
)

const wrapTwice = "prettier --write --prose-wrap always F; prettier --write --prose-wrap always F"

// formatterRuns are shell commands that rewrite the file F.
var formatterRuns = map[string]string{
	"prettier":     "prettier --write F",
	"wrapped":      "prettier --write --prose-wrap always F",
	"unwrapped":    "prettier --write --prose-wrap never F",
	"markdownlint": "markdownlint --fix F",
	"all":          wrapTwice + "; markdownlint --fix F; " + wrapTwice,
}

func writeFormatted(t *testing.T, dir string) {
	s, rng := newStore(t), rand.New(rand.NewPCG(1, 0))
	pieces := strings.Split("see|the total|a rather long stretch of ordinary words|https://example.com/a_b?c=1&d=*|www.example.com|ops@example.com|<https://example.com>|"+
		"__init__.py|*.go|**|`a_b`|` a `|``a`b``|`x * y`|(a)[0]|[x]|[x](y)|<div>|&amp;|\\|-|+|1.|2)|#|>|===|---|~a~|$x$|{{ a }}|C#|done.|a\tb|é|\n|\n|\n|\n\n|\n    ", "|")
	words := func(n int) (text string) {
		for range 1 + rng.IntN(n) {
			text += pieces[rng.IntN(len(pieces))] + " "
		}
		return strings.ReplaceAll(text, "\n ", "\n")
	}
	var entries []Entry
	for i := range *samples {
		e := Entry{ID: IDFor(fmt.Sprint(i)), Text: "Say " + words(14), Date: "2026-03-14", From: strings.Repeat("which-word-", rng.IntN(8)) + "x"}
		e.Body = []string{"", askedPrefix + plain.Line(words(12)) + " — chose B (cause first) over A (terse), after a long look."}[i%2]
		e.Globs = []string{"src/**/*.ts", "**/__tests__/**", "!**/*_test.go", "app/[slug]/*.{a,b}", "docs/my notes.txt"}[:rng.IntN(6)]
		e.Tags = []string{"copy", "long_tag"}[:rng.IntN(3)]
		if i%3 == 0 {
			e.Anchor, e.Source = strings.TrimSpace(words(8)), ".cursor/rules/"+strings.Repeat("my_", rng.IntN(25))+"web.mdc"
		}
		entries = append(entries, e)
	}
	update(t, s, func(tx *Tx) (Entry, error) { _, err := tx.AddAll(Rule, entries); return Entry{}, err })
	update(t, s, func(tx *Tx) (Entry, error) { return tx.Remove(Rule, "2") })
	// Without this comment, markdownlint does its worst.
	source := strings.Replace(contents(t, s, Rule), "<!-- markdownlint-disable-file -->\n", "", 1)
	must(0, os.MkdirAll(dir, 0o777))(t)
	must(0, os.WriteFile(filepath.Join(dir, "source.txt"), []byte(source), 0o666))(t)
	for name, command := range formatterRuns {
		put(t, s, Rule, source)
		cmd := exec.CommandContext(t.Context(), "sh", "-c", strings.ReplaceAll(command, " F", " RULES.md"))
		cmd.Dir, cmd.Env = s.Dir(), append(os.Environ(), "PATH="+*formatters+string(os.PathListSeparator)+os.Getenv("PATH"))
		if out, _ := cmd.CombinedOutput(); contents(t, s, Rule) == source { // markdownlint fails on what it cannot fix
			t.Fatalf("%s changed nothing: %s", command, out)
		}
		must(0, os.WriteFile(filepath.Join(dir, name+".txt"), []byte(contents(t, s, Rule)), 0o666))(t)
	}
}

// The files in testdata/formatted are what the real formatters made of source.txt.
// To write them again, install the npm packages prettier and markdownlint-cli, and run:
//
//	go test ./canon ./internal/agentsmd -run Formatters -formatters "$PWD/node_modules/.bin"
func TestFormattersChangeNoMeaning(t *testing.T) {
	dir := filepath.Join("testdata", "formatted")
	if *formatters != "" {
		writeFormatted(t, dir)
	}
	s := newStore(t)
	read := func(name string) (said []string) {
		put(t, s, Rule, string(must(os.ReadFile(filepath.Join(dir, name+".txt")))(t)))
		checkIndex(t, s, Rule)
		for range 2 {
			list := must(s.Entries(Rule))(t)
			if problems := slices.Concat(list.Problems, must(s.Untidy(Rule))(t)); len(problems) > 0 {
				t.Errorf("%s: %v", name, problems)
			}
			for _, e := range list.Entries {
				e.Text, e.Body, e.Line = plain.Line(e.Text), e.Detail()+" / "+plain.Line(e.Body), 0
				said = append(said, fmt.Sprintf("%#v", e))
			}
			// An edit must leave no piece of a wrapped line behind.
			update(t, s, func(tx *Tx) (Entry, error) {
				return Entry{}, tx.EditAll(Rule, func(e *Entry) bool { e.Globs, e.Anchor = []string{"a"}, "b"; return true })
			})
		}
		return said
	}
	want := read("source")
	for name := range formatterRuns {
		got := read(name)
		if len(got) != len(want) || len(want) == 0 {
			t.Fatalf("%s: %d entries, want %d", name, len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("%s: got\n%s\nwant\n%s", name, got[i], want[i])
			}
		}
	}
}

// A person shuffles the entries, and retypes some lines without their id comments.
func TestRetypingChangesNoMeaning(t *testing.T) {
	s := newStore(t)
	for i := range 6 {
		e := Entry{Text: fmt.Sprint("Fact ", i), Body: []string{"", "More\n\nand more"}[i%2], Globs: []string{"a", "b/**"}[:1+i%2], Anchor: strings.Repeat("f(", i%3)}
		update(t, s, func(tx *Tx) (Entry, error) { return tx.Add(Note, e) })
	}
	read := func() string {
		list := must(s.Entries(Note))(t)
		said := summary(list.Entries) + fmt.Sprint(list.Problems)
		for _, e := range list.Entries {
			said += e.Anchor + ";"
		}
		return said
	}
	want, sections := read(), strings.Split(contents(t, s, Note), "\n## ")[1:]
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		shuffled := slices.Clone(sections)
		rng.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		file := regexp.MustCompile(` <!-- id:\w+ -->| — `).ReplaceAllStringFunc("## "+strings.Join(shuffled, "\n## "), func(typed string) string {
			if rng.IntN(2) == 0 {
				return typed
			}
			return map[bool]string{true: " - "}[typed == " — "]
		})
		if seed%10 == 0 { // pasted from a page
			file = strings.ReplaceAll(strings.Join(append([]string{""}, shuffled...), "\n## "), " ", "\u00a0")
		}
		if put(t, s, Note, file); read() != want {
			t.Fatalf("seed %d: got\n%s\nwant\n%s\nfrom\n%s", seed, read(), want, file)
		}
		checkIndex(t, s, Note)
	}
}
