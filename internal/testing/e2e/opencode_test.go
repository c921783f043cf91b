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
	OpenCode{Steps: []Step{
		write("working"),
		write("failing").After(func() { becomes(`echo '{"deny":"no"}'; exit 2`) }),
		write("babbling").After(func() { becomes("echo what") }),
		write("hung").After(func() { becomes("if grep -q execute.before; then exec sleep 600; fi") }),
		write("missing").After(func() { check(t, os.Remove(hook)) }),
	}}.Run(r)
	r.WantFile("gated/working", Absent)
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
	stet := func(args ...string) []byte {
		cmd := r.Command(Binary("stet"), args...)
		cmd.Env = append(cmd.Env, "PATH="+opencodeDir(r)+string(os.PathListSeparator)+os.Getenv("PATH"))
		out, err := cmd.Output()
		check(t, err)
		return out
	}

	var portrait struct {
		Sessions   []struct{ Assistant string }
		Assistants map[string]int
		Messages   int
	}
	out := stet("mirror", "--json")
	check(t, json.Unmarshal(out, &portrait))
	if len(portrait.Sessions) != 1 || portrait.Assistants["opencode"] != 2 || portrait.Messages != 2 {
		t.Errorf("want one session with two prompts:\n%s", out)
	}

	stet("learn")
	kept, err := os.ReadFile(filepath.Join(profileDir(r), "moments.jsonl"))
	check(t, err)
	for _, want := range []string{encode(standing), encode(r.Path("a.txt")), `"Fixed."`} {
		if !strings.Contains(string(kept), want) {
			t.Errorf("what was learnt lacks %s:\n%s", want, kept)
		}
	}
}
