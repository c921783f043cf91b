package sift

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"stet/internal/learn/history"
	"stet/internal/scope"
)

// conversations puts each text in a conversation of its own, a day apart.
func conversations(texts ...string) []history.Turn {
	var turns []history.Turn
	for i, text := range texts {
		turns = append(turns, history.Turn{Text: text, Session: fmt.Sprint(i), At: time.Unix(int64(i)*86400, 0), Channel: history.Typed, LastReply: "Done."})
	}
	return turns
}

var rules = []string{
	"Stop adding comments that restate the code.",
	"From now on, every handler must validate its input.",
	"Money is always in cents, never floats.",
	"Each time you add an endpoint, update openapi.yaml",
	"always wrap errors before returning them",
	"Always put queries in the repository layer",
	"always write a failing test before fixing a bug",
	"looks fine - never hardcode the port",
	"use the logger, never console.log",
	"don't use moment, we use date-fns",
	"that's wrong, never log passwords",
	"In this repo, always use table tests",
	"in api/, never return raw errors",
	"no, never use default exports",
	"Please always run the linter before committing.",
	"from now on, write commit subjects in the imperative",
	"Looks good. Use tabs for indentation going forward!",
	"I prefer early returns over nested conditionals",
	"we use pnpm, not npm",
	"you should never force-push to main, it's shared",
	"remember to update the changelog before every release",
	"when writing tests, use tables instead of copies",
	"Tests should never touch the network.",
	"never add dependencies unless I agree",
	"Fix the build. And don't ever swallow errors in handlers.",
}

var others = []string{
	"yes, go ahead", "never mind, carry on", "add a --json flag to the list command", "why does the build fail on CI?",
	"it always crashes on startup", "always crash when I submit the form", "always get a 500 when I submit the form", "always returns nil for empty input", "never heard of Zig", "don't commit yet", "fix the typo in README.md",
	"here is the log:\n```\nalways use a lock file\n```", "> Never use default exports\nwho wrote that?",
	"# Plan\n## Steps\n- Always validate input\n- Never block callers",
}

func wishesIn(turns []history.Turn) []Wish {
	ranking, _ := Rank(turns, RankOptions{})
	return ranking.Wishes
}

func TestAWishIsASentenceAsItWasTyped(t *testing.T) {
	for _, said := range slices.Concat(rules, []string{"動きました。今後コミットメッセージは必ず日本語で書いてください。"}) {
		if got := wishesIn(conversations(said)); len(got) != 1 || !strings.HasSuffix(said, got[0].Text) {
			t.Errorf("%q: got %v", said, got)
		}
	}
	for _, said := range others {
		if got := wishesIn(conversations(said)); len(got) > 0 {
			t.Errorf("%q: got %v", said, got)
		}
	}
}

func TestRepeats(t *testing.T) {
	for _, c := range []struct {
		said []string
		want string
	}{
		{[]string{"never use default exports", "ok", "no, don't use default exports"}, "[0 2]"},
		{[]string{"always use semicolons", "never use semicolons"}, "[0];[1]"},
		{[]string{"always run tests before committing", "always run lint before committing"}, "[0];[1]"},
		{slices.Repeat([]string{"commit this and push it"}, 30), ""},
	} {
		var got []string
		for _, w := range wishesIn(conversations(c.said...)) {
			got = append(got, fmt.Sprint(w.Turns()))
		}
		if slices.Sort(got); strings.Join(got, ";") != c.want {
			t.Errorf("%q: got %q, want %q", c.said, got, c.want)
		}
	}

	turns := conversations(rules[0], rules[0])
	apart, _ := Rank(turns, RankOptions{})
	turns[1].Session = turns[0].Session
	together, _ := Rank(turns, RankOptions{})
	if alone := Score(turns[0]); apart.Scores[0] <= alone || together.Scores[0] != alone {
		t.Errorf("%v alone, %v in two conversations and %v twice in one", alone, apart.Scores[0], together.Scores[0])
	}
}

func TestScope(t *testing.T) {
	for _, c := range [][3]string{
		{"never amend commits", "/r/a/b.go", ""},
		{"always wrap errors", "/r/a/b.go", "**/*.go"},
		{"always wrap errors", "/elsewhere/b.go", ""},
		{"always wrap errors", "/r/a/b.go /r/c.py", ""},
		{"never sleep in tests", "/r/a/b.go /r/a/b_test.go", "**/*_test.go"},
		{"always add tests", "/r/a/b_test.go", ""},
		{"components never fetch", "/r/.worktrees/x/src/components/A.tsx", "src/components/**"},
		{"components never fetch", "/clone/src/components/A.tsx", "src/components/**"},
		{"never edit gen/ by hand", "", "gen/**"},
		{"never panic in `api/v1`", "/r/svc/api/v1/a.go", "svc/api/v1/**"},
		{"never edit ../other/", "", ""},
		{"always put scripts in tools/", "", ""},
	} {
		turns := []history.Turn{{Text: c[0], Dir: "/clone", Files: strings.Fields(c[1])}}
		if got := strings.Join(Scope(c[0], turns, []int{0}, "/r"), " "); got != c[2] {
			t.Errorf("%q editing %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestRecurs(t *testing.T) {
	for rule, cases := range map[string]map[string]bool{
		"Use pnpm, not npm": {
			"no, use pnpm": true, "I told you, don't use npm": true, "use npm instead of pnpm": false, "run pnpm install": false, "is pnpm faster than npm?": false,
		},
		"Always run the tests before committing": {
			"you forgot to run the tests before you committed": true, "run tests before you commit": true, "run the tests": false,
			"don't run the tests before committing": false, "I ran the tests before committing": false,
		},
		"Don't add comments": {"stop adding comments": true, "no comments please": true, "add comments": false, "don't reply to review comments on old issues": false},
		"":                   {"never": false},
	} {
		for said, want := range cases {
			if Recurs(rule, history.Turn{Text: said}) != want {
				t.Errorf("Recurs(%q, %q) is not %v", rule, said, want)
			}
		}
	}
}

func TestIsCorrection(t *testing.T) {
	for said, want := range map[string]bool{
		"no, the other file": true, "you forgot the migration": true, "use a map instead": true, "don't rename it": true,
		"no problem, carry on": false, "add a flag": false, "wait for CI": false, "I don't know": false, "": false,
	} {
		if IsCorrection(conversations(said)[0]) != want {
			t.Errorf("IsCorrection(%q) is not %v", said, want)
		}
	}
}

func TestAnyText(t *testing.T) {
	bits := strings.Fields("always never use we no, please it's `a ` \" “ ” ``` . ? : - 1. ( ) in a/ *.go {x}/ tests when don't é 日本 \xff remember to for not")
	bits = append(bits, "\n", "\t", "\u00a0", "from now on")
	rnd := rand.New(rand.NewPCG(1, 2))
	drafted := 0
	for range 5000 {
		var text string
		for range rnd.IntN(9) {
			text += bits[rnd.IntN(len(bits))] + " "
		}
		turn := history.Turn{Text: text}
		if s := Score(turn); !(s >= 0 && s < 1) {
			t.Fatalf("%q scores %v", text, s)
		}
		IsCorrection(turn)
		Recurs(text, turn)
		for _, d := range wishesIn([]history.Turn{turn}) {
			drafted++
			if _, err := scope.Compile("/r", Scope(d.Text, []history.Turn{turn}, []int{0}, "/r"), false); err != nil || !strings.Contains(text, d.Text) {
				t.Fatalf("%q drafted %v: %v", text, d, err)
			}
		}
	}
	if drafted == 0 {
		t.Error("nothing was drafted, so nothing was checked")
	}
}

func TestAPluralIsTheSameWord(t *testing.T) {
	for _, c := range [][2]string{{"a dependency", "dependencies"}, {"an emoji", "emojis"}} {
		rule := "Never add " + c[0]
		if said := "don't add " + c[1]; !Recurs(rule, history.Turn{Text: said}) {
			t.Errorf("%q does not repeat %q", said, rule)
		}
		if said := "forget what I said about " + c[1]; TakenBack(rule, conversations(rule, said)).IsZero() {
			t.Errorf("%q does not take back %q", said, rule)
		}
	}
}
