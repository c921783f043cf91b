package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOpenCodeGatesAPatch(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, map[string]string{"gated/old": "old\n"})
	r.OffPath = true
	r.Stet("opencode")
	r.Stet("ask", question, "Save", "OK", "--globs", "gated/**")
	patch := func(lines ...string) Step {
		return Do(Call{"apply_patch", object{"patchText": "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch"}})
	}
	settings := r.Read("opencode.json")
	s := OpenCode{Model: "gpt-5.4", Steps: []Step{
		patch("*** Add File: a", "+x", "*** Delete File: gated/old"),
		patch("*** Add File: b", "+x"),
	}}.Run(r)
	if result := s.Main[1].Results[0].Text; !strings.Contains(result, question) {
		t.Errorf("the first patch got: %s", result)
	}
	r.WantFile("a", Absent)
	r.WantFile("gated/old", "old\n")
	r.WantFile("b", "x\n")
	r.WantFile("opencode.json", settings) // the client has found nothing to add
	if status := r.Git("status", "--porcelain"); strings.Contains(status, "opencode") {
		t.Errorf("git sees wiring that has a path on this machine:\n%s", status)
	}
}

// The hook that the plugin names fails in another way at each write, and is gone by the last.
func TestOpenCodeGoesOnWithoutStet(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, nil)
	hook := filepath.Join(r.Home, "stet-hook")
	becomes := func(script string) { check(t, os.WriteFile(hook, []byte("#!/bin/sh\n"+script+"\n"), 0o777)) }
	becomes(`exec stet-hook "$@"`)
	r.Stet("opencode", "--command", hook)
	r.Stet("ask", question, "Save", "OK", "--globs", "gated/**")
	write := func(name string) Step { return Do(OpenCodeWrite(r.Path("gated/"+name), "x\n")) }
	s := OpenCode{Serves: true, Steps: []Step{
		write("working"),
		write("failing").After(func() { becomes(`echo '{"deny":"no"}'; exit 2`) }),
		write("babbling").After(func() { becomes("echo what") }),
		write("hung").After(func() { becomes("if grep -q execute.before; then exec sleep 600; fi") }),
		write("missing").After(func() { check(t, os.Remove(hook)) }),
	}}.Run(r)
	r.WantFile("gated/working", Absent)
	if len(s.Shown) == 0 || !strings.Contains(s.Shown[0], "stet-hook is missing or failed") {
		t.Errorf("the person was shown %q", s.Shown)
	}
	for _, name := range []string{"failing", "babbling", "hung", "missing"} {
		r.WantFile("gated/"+name, "x\n")
	}
}

func TestOpenCodeHistoryHasOnlyThePersonsWords(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, map[string]string{"a.txt": "a\n"})
	r.Stet("opencode")
	OpenCode{Prompts: []string{"Fix the footer.", standing}, Steps: []Step{
		Do(OpenCodeEdit("a.txt", "a", "b")), Do(OpenCodeAgent(delegatedTask)), Say("Delegated."),
		{Calls: []Call{OpenCodeShell("true")}, FillsContext: true}, Say("Fixed."),
	}}.Run(r)

	var portrait struct {
		Sessions   []struct{ Assistant string }
		Assistants map[string]int
		Messages   int
	}
	out := stetBesideOpenCode(r, "mirror", "--json")
	check(t, json.Unmarshal(out, &portrait))
	if len(portrait.Sessions) != 1 || portrait.Assistants["opencode"] != 2 || portrait.Messages != 2 {
		t.Errorf("want one session with two prompts:\n%s", out)
	}

	wantLearned(r, encode(standing), encode(r.Path("a.txt")), `"Fixed."`)
}

func TestOpenCodeKeepsAnAnswerToItsOwnQuestion(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, nil)
	r.Stet("opencode")
	ask := Do(Call{"question", object{"questions": []object{{"header": "Buttons", "question": "How should buttons be worded?", "options": []object{
		{"label": "Verb first", "description": "Save changes"}, {"label": "Noun only", "description": "Changes"},
	}}}}})
	s := OpenCode{Serves: true, Steps: []Step{
		ask, ask, Do(MCP("stet_propose", object{"text": "Buttons start with a verb", "quote": "Verb first"})),
	}}.Run(r)
	if held := s.Main[2].Results[0].Text; !strings.HasPrefix(held, "stet: ") || !strings.Contains(held, "Verb first") {
		t.Errorf("the second question got: %s", held)
	}
	s.Main.WantDone(t, 2, "later sessions are sent")
	wantLearned(r, `"answered"`, `"Verb first"`)
}

// stetBesideOpenCode runs stet with the client on PATH.
func stetBesideOpenCode(r *Repo, args ...string) []byte {
	r.t.Helper()
	cmd := r.Command(Binary("stet"), args...)
	cmd.Env = append(cmd.Env, "PATH="+opencodeDir(r)+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := cmd.Output()
	check(r.t, err)
	return out
}

// wantLearned runs "stet learn", and looks for texts in the moments that it keeps.
func wantLearned(r *Repo, texts ...string) {
	r.t.Helper()
	stetBesideOpenCode(r, "learn")
	kept := r.output("find", []string{profileDir(r), "-name", "moments.jsonl", "-exec", "cat", "{}", "+"})
	for _, want := range texts {
		if !strings.Contains(kept, want) {
			r.t.Errorf("what was learnt lacks %s:\n%s", want, kept)
		}
	}
}
