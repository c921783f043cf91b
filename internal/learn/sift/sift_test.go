package sift

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"stet/internal/english"
	"stet/internal/learn/history"
	"stet/internal/scope"
)

// conversations puts each text in a conversation of its own, a day apart.
func conversations(texts ...string) []history.Turn {
	var turns []history.Turn
	for i, text := range texts {
		turns = append(turns, history.Turn{Text: text, Session: fmt.Sprint(i), At: time.Unix(int64(i)*86400, 0), Channel: history.Typed, Doing: "Done."})
	}
	return turns
}

var rules = map[string]string{
	"Stop adding comments that restate the code.":               "Stop adding comments that restate the code",
	"From now on, every handler must validate its input.":       "Every handler must validate its input",
	"Money is always in cents, never floats.":                   "Money is always in cents, never floats",
	"Each time you add an endpoint, update openapi.yaml":        "Each time you add an endpoint, update openapi.yaml",
	"always wrap errors before returning them":                  "Always wrap errors before returning them",
	"Always put queries in the repository layer":                "Always put queries in the repository layer",
	"always write a failing test before fixing a bug":           "Always write a failing test before fixing a bug",
	"looks fine - never hardcode the port":                      "Never hardcode the port",
	"use the logger, never console.log":                         "Use the logger, never console.log",
	"don't use moment, we use date-fns":                         "Don't use moment, we use date-fns",
	"that's wrong, never log passwords":                         "Never log passwords",
	"In this repo, always use table tests":                      "Always use table tests",
	"in api/, never return raw errors":                          "In api/, never return raw errors",
	"no, never use default exports":                             "Never use default exports",
	"Please always run the linter before committing.":           "Always run the linter before committing",
	"from now on, write commit subjects in the imperative":      "Write commit subjects in the imperative",
	"Looks good. Use tabs for indentation going forward!":       "Use tabs for indentation",
	"I prefer early returns over nested conditionals":           "Prefer early returns over nested conditionals",
	"we use pnpm, not npm":                                      "We use pnpm, not npm",
	"you should never force-push to main, it's shared":          "Never force-push to main",
	"remember to update the changelog before every release":     "Update the changelog before every release",
	"when writing tests, use tables instead of copies":          "When writing tests, use tables instead of copies",
	"Tests should never touch the network.":                     "Tests should never touch the network",
	"never add dependencies unless I agree":                     "Never add dependencies unless I agree",
	"Fix the build. And don't ever swallow errors in handlers.": "Don't ever swallow errors in handlers",
}

var others = []string{
	"yes, go ahead", "never mind, carry on", "add a --json flag to the list command", "why does the build fail on CI?",
	"it always crashes on startup", "always returns nil for empty input", "never heard of Zig", "don't commit yet", "fix the typo in README.md",
	"here is the log:\n```\nalways use a lock file\n```", "> Never use default exports\nwho wrote that?",
	"# Plan\n## Steps\n- Always validate input\n- Never block callers",
}

func TestScorePutsRulesFirst(t *testing.T) {
	for rule := range rules {
		for _, other := range others {
			if a, b := Score(history.Turn{Text: rule}), Score(history.Turn{Text: other}); a <= b {
				t.Errorf("%q scores %.2f, and %q %.2f", rule, a, other, b)
			}
		}
	}
}

func TestDraftWording(t *testing.T) {
	for said, want := range rules {
		if got := Drafts(conversations(said), "/r", 5); len(got) != 1 || got[0].Text != want {
			t.Errorf("%q: got %v, want %q", said, got, want)
		}
	}
	for _, said := range append([]string{
		"never do that again", "always use this helper", "should we always use tabs?", "for now always skip slow tests",
		"Never push to main. Unless the build is red.", "don't add comments", "always show the banner", "we should always retry uploads",
		"the reviewer wrote:\nNever use default exports", "remember to bump the version", "I prefer the second one",
		"maybe always use tabs", "the hook should never block", "Always use mocks. Just for this task.",
	}, others...) {
		if got := Drafts(conversations(said), "/r", 5); len(got) > 0 {
			t.Errorf("%q: drafted %v", said, got)
		}
	}
}

func TestRepeatsAndReversals(t *testing.T) {
	for _, c := range []struct {
		said []string
		want string
	}{
		{[]string{"don't add comments", "ok", "please don't add comments"}, "Don't add comments[0 2]"},
		{[]string{"never use default exports", "no, don't use default exports"}, "Never use default exports[0 1]"},
		{[]string{"don't change anything, just tell me", "don't change anything, just tell me"}, ""},
		{[]string{"don't write any code", "don't write any code"}, ""},
		{[]string{"always use semicolons", "never use semicolons"}, "Never use semicolons[1]"},
		{[]string{"we use pnpm, not npm", "from now on use npm instead of pnpm"}, "Use npm instead of pnpm[1]"},
		{[]string{"always use tabs for indentation", "always use spaces for indentation"}, "Always use spaces for indentation[1]"},
		{[]string{"never use default exports", "actually default exports are fine"}, ""},
		{[]string{"always run tests before committing", "always run lint before committing"}, "Always run lint before committing[1];Always run tests before committing[0]"},
	} {
		var got []string
		for _, d := range Drafts(conversations(c.said...), "/r", 5) {
			got = append(got, fmt.Sprint(d.Text, d.Evidence))
		}
		if slices.Sort(got); strings.Join(got, ";") != c.want {
			t.Errorf("%q: got %q, want %q", c.said, got, c.want)
		}
	}
	turns := conversations("always use semicolons", "never use semicolons")
	slices.Reverse(turns)
	if got := Drafts(turns, "/r", 5); len(got) != 1 || got[0].Text != "Never use semicolons" {
		t.Errorf("the later turn, listed first, did not win: %v", got)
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
		if got := strings.Join(Scope(turns, []int{0, 7}, "/r"), " "); got != c[2] {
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
	for range 20000 {
		var text string
		for range rnd.IntN(9) {
			text += bits[rnd.IntN(len(bits))] + " "
		}
		turn := history.Turn{Text: text}
		if s := Score(turn); !(s > 0 && s < 1) {
			t.Fatalf("%q scores %v", text, s)
		}
		IsCorrection(turn)
		Recurs(text, turn)
		for _, d := range Drafts([]history.Turn{turn}, "/r", 5) {
			drafted++
			if _, err := scope.Compile("/r", d.Globs, false); err != nil || english.WeakRule(d.Text) != "" {
				t.Fatalf("%q drafted %v: %v", text, d, err)
			}
		}
	}
	if drafted == 0 {
		t.Error("nothing was drafted, so nothing was checked")
	}
}
