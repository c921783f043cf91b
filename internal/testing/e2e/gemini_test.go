package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// newGeminiShop is [newShop] for Gemini CLI.
func newGeminiShop(t *testing.T) *Repo {
	t.Helper()
	r := newShop(t)
	r.Stet("gemini")
	r.Stet("sync", "--remove")
	return r
}

func TestGeminiIsToldOnceUntilItCompacts(t *testing.T) {
	r := newGeminiShop(t)
	read := GeminiRead(taxFile)
	s := Gemini{Prompts: []string{"Look around.\n" + strings.Repeat("Take your time. ", 2000), "Look again.", "Never shout."}, Steps: []Step{
		Do(GeminiRead("billing/missing.go")),
		Do(read),
		Do(GeminiShell("cat " + taxFile)),
		Say("Seen."),
		{Calls: []Call{read}, FillsContext: true},
		Do(GeminiRead("web/src/app.js")),
		Do(read),
		Say("Seen again."),
		Do(read),
	}}.Run(r)

	s.Main.WantFirst(t, brief, 0)
	s.Main.WantFirst(t, centsNote, 2) // a failed call carries nothing
	s.Main.WantCount(t, "Look around.", 4, 1)
	for _, text := range []string{brief, globalRule, roundRule, centsNote} {
		s.Main.WantCount(t, text, 4, 1)
		s.Main.WantCount(t, text, 5, 0)
		s.Main.WantCount(t, text, 9, 1)
	}
	s.Main.WantDone(t, 5, brief, globalRule, roundRule)
	if s.Compactions != 1 {
		t.Errorf("%d compactions, want 1", s.Compactions)
	}
	// The summary, and the turn that was written again after it, are not the person's.
	if got := r.Stet("mirror", "--json"); !strings.Contains(got, `"gemini": 3`) {
		t.Errorf("want three typed turns in:\n%s", got)
	}
}

func TestGeminiCannotReachAClaimByAnotherSpelling(t *testing.T) {
	r := newGeminiShop(t)
	r.Stet("ask", "Which rate?", "low", "high", "--globs", "billing/**")
	s := Gemini{Steps: []Step{
		Do(GeminiWrite("@"+taxFile, "x"), GeminiWrite("%62illing/tax.go", "x"), GeminiEdit("nowhere/../"+taxFile, "19", "20"),
			Call{"run_shell_command", object{"command": "echo x > tax.go", "dir_path": "billing"}}),
		Do(GeminiEdit("tax.go", "19", "20")),
		Do(GeminiShell("stet rule 'Do as I like'")),
		Do(GeminiWrite("@web/%61.js", "free")),
	}}.Run(r)

	s.Main.WantDenied(t, 0, "Which rate?")
	s.Main.WantDenied(t, 1, "absolute path")
	s.Main.WantDenied(t, 2, "only a person")
	r.WantFile(taxFile, taxSource)
	r.WantFile("web/a.js", "free")
}

func TestGeminiHoldsAWriteInTheBatchThatBringsItsRule(t *testing.T) {
	r := newGeminiShop(t)
	edit := GeminiEdit(taxFile, "19", "20")
	s := Gemini{Steps: []Step{
		Do(GeminiRead(taxFile), edit),
		Do(edit).After(func() { r.WantFile(taxFile, taxSource) }),
	}}.Run(r)
	s.Main.WantDone(t, 1)
}

func TestGeminiSubagentsEachGetTheRules(t *testing.T) {
	r := newGeminiShop(t)
	write := func(n int) Step { return Do(GeminiWrite(fmt.Sprintf("billing/%d.go", n), "package billing\n")) }
	done := Do(GeminiAgentDone())
	s := Gemini{Steps: []Step{
		Do(GeminiRead(taxFile)),
		Do(GeminiAgent("Task 0.")), write(0), write(1), done,
		Do(GeminiAgent("Task 1.")), Do(GeminiRead(taxFile)), write(2), done,
		write(3),
	}}.Run(r)

	s.Main.WantDone(t, 0, roundRule)
	r.WantFile("billing/0.go", Absent)
	s.Main.WantDenied(t, 2, roundRule, globalRule)
	s.Main.WantDone(t, 3, brief)
	s.Main.WantDone(t, 6, brief, globalRule, roundRule, centsNote)
	s.Main.WantDone(t, 7)
	s.Main.WantDone(t, 9)
	s.Main.WantCount(t, roundRule, 10, 1)
}

func TestGeminiGoesOnToMendWhatABackgroundCommandBroke(t *testing.T) {
	r := newGeminiShop(t)
	r.Stet("rule", "Log through the logger", "--globs", "web/**", "--forbid", `console\.log`)
	r.Write("gen.sh", "exit 0\n")
	s := Gemini{Steps: []Step{
		Do(Call{"run_shell_command", object{"command": "sh gen.sh", "is_background": true}}),
		Say("Started.").After(func() { r.Write("web/made.js", "console.log(2)\n") }),
		Say("I will mend it."),
	}}.Run(r)

	s.Main.WantFirst(t, "web/made.js, line 1", 2)
	if got := r.Stet("mirror", "--json"); len(s.Main) != 3 || !strings.Contains(got, `"gemini": 1`) {
		t.Errorf("want three requests and one typed turn\n%s%s", s.Main, got)
	}
}
