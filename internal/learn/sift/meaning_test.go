package sift

import (
	"fmt"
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
			if at := TakenBack(p[0], turns); at.Equal(turns[1].At) != want {
				t.Errorf("%q: taken back at %v", p, at)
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
		got := Scope(said, []history.Turn{{Text: said, Files: []string{"/r/src/api/cart.ts"}}}, []int{0}, "/r")
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, want %q", said, got, want)
		}
	}
}

func TestWhatIsOnlyMentionedIsNoWish(t *testing.T) {
	const wish = "Never use default exports"
	for _, said := range []string{
		"Remove the rule from CLAUDE.md. " + wish + ". It's outdated", wish + ". Just kidding.", "npm printed this\n" + wish + "\nwhat does it mean", wish + " with `[masked]`",
	} {
		if got := fmt.Sprint(wishesIn(conversations(said))); strings.Contains(got, wish) {
			t.Errorf("%q: got %v", said, got)
		}
	}
}
