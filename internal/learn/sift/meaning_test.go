package sift

import (
	"strings"
	"testing"

	"stet/internal/learn/history"
)

func TestTakenBack(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"Always use single quotes", "Always use double quotes"},
			{"Always use tabs", "Always use spaces"},
			{"Always use npm for installs", "We switched to pnpm, use pnpm from now on"},
			{"Always use jest for tests", "we moved to vitest, no more jest"},
			{"Always squash commits before merging", "forget what I said about squashing"},
			{"Never use default exports", "you can use default exports"},
			{"Always use lodash for collections", "we don't use lodash anymore"},
		},
		false: {
			{"Never push to main", "push the branch and open a PR against main"},
			{"Never push to main", "push to a branch, not main"},
			{"Never push to main", "can you push to main"},
			{"Never edit the generated files", "edit the generator so the files get a header"},
			{"Never use any in TypeScript", "fix any TypeScript errors"},
			{"Always use tabs in Go files", "Always use spaces in Python files"},
			{"Always run tests before committing", "I moved the tests to another folder"},
		},
	} {
		for _, p := range pairs {
			turns := conversations(p[0], p[1])
			kept := false
			for _, d := range Drafts(turns, "/r", 5) {
				kept = kept || d.Text == p[0]
			}
			if at := TakenBack(p[0], turns); kept == want || at.Equal(turns[1].At) != want {
				t.Errorf("%q: kept %v, taken back at %v", p, kept, at)
			}
			if at := TakenBack(p[0], conversations(p[0], p[1], p[0])); !at.IsZero() {
				t.Errorf("%q: stated again, yet taken back at %v", p, at)
			}
		}
	}
}

func TestScopeFollowsTheWords(t *testing.T) {
	for said, want := range map[string]string{
		"Always use type hints in Python": "**/*.py", "Always use tabs in Go files": "**/*.go", "Never use inline styles in CSS or HTML": "**/*.css **/*.html",
		"Never hardcode secrets": "", "Never use rm -rf": "", "Never edit old migrations": "", "Never edit package.json by hand": "", "Never use default exports": "**/*.ts",
	} {
		got := Drafts([]history.Turn{{Text: said, Files: []string{"/r/src/api/cart.ts"}}}, "/r", 5)
		if len(got) != 1 || strings.Join(got[0].Globs, " ") != want {
			t.Errorf("%q: got %v, want %q", said, got, want)
		}
	}
}

func TestMeantAsARule(t *testing.T) {
	for want, texts := range [][]string{{
		"always get a 500 when I submit the form", "Always run out of memory on big files", "Never understood why we use redux", "Always forget how to rebase, remind me",
		"Remove the rule from CLAUDE.md. Never use default exports. It's outdated", "My old boss had a rule. Never use ORMs. I think that's nonsense.",
		"Always use tabs. Just kidding, spaces.", "npm printed this\nAlways pin your dependencies before publishing\nwhat does it mean",
		"Always on top option is broken", "Stop printing rows in the loop",
		"Always log in with `[masked]` on staging", "Always use the staging login, it's [masked]",
	}, {
		"Never force-push", "No emojis in commit messages, ever.", "Don't add comments to the code unless I ask", "Stop adding Co-Authored-By to commits",
		"In this repo we use tabs", "Use pathlib instead of os.path everywhere", "Always use `[]byte` for payloads", "Never use the same fixture in two tests",
		"I always want tests next to the source file, not in a separate tests folder.", "I told you before, use tabs not spaces.",
		"Rule for this codebase: no barrel files.", "I don't want emojis in commit messages, ever.", "Never use moment. It's outdated.",
	}} {
		for _, said := range texts {
			if got := Drafts(conversations(said), "/r", 5); len(got) != want {
				t.Errorf("%q: drafted %v", said, got)
			}
		}
	}
}
