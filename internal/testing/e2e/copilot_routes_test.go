package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// Copilot runs every hook that it finds, so the same session is played under each set of them.
func TestCopilotIsAnsweredOnceByAnyWiring(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		wirings []string
		plugin  bool
	}{
		"Claude Code's": {wirings: []string{"claude"}},
		"the plugin":    {wirings: []string{"init"}, plugin: true},
		"all at once":   {wirings: []string{"claude --project", "copilot", "copilot --user"}, plugin: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := NewRepo(t, map[string]string{"generate.sh": "echo x > gated/hidden\n", "lint.sh": "true\n"})
			for _, command := range c.wirings {
				r.Stet(strings.Fields(command)...)
			}
			var args []string
			if c.plugin {
				args = []string{"--plugin-dir", filepath.Join(moduleRoot(), "plugin")}
			}
			p := &stagedSession{r: r}
			rule, note := p.rule("pair"), p.note("noted")
			p.ask("gated")
			r.Stet("rule", globalRule)
			r.Stet("rule", "Log through the logger", "--globs", "checked/**", "--forbid", `console\.log`)
			r.Stet("rule", "Lint before you stop", "--globs", "src/**", "--needs", "sh lint.sh", "--on", "stop")
			r.Stet("sync", "--remove")
			add := func(name, line string) Call { return CopilotPatch("*** Add File: "+name, "+"+line) }

			s := Copilot{Patches: true, Args: args, Steps: []Step{
				Do(add("gated/a", "x"), add("gated/a", "x")), // the second is no repeat by another hook
				Do(add("pair/a", "x"), add("pair/b", "x")),
				Do(add("checked/a.js", "console.log(1)")),
				Do(add("checked/a.js", "console.log(1)")),
				Do(CopilotRead(r.Path("noted/old"))),
				Do(CopilotShell("sh generate.sh")),
				Do(CopilotShell("mkdir src; ls > src/a")),
				{},
				Do(CopilotShell("sh lint.sh")),
			}}.Run(r)

			s.Main.WantCount(t, brief, 0, 1)
			s.Main.WantCount(t, globalRule, 0, 1)
			s.Main.WantDenied(t, 0, "Which layout for gated?")
			s.Main.WantDenied(t, 1, "repeat the call")
			s.Main.WantCount(t, rule, 2, 1)
			s.Main.WantDenied(t, 3, "Log through the logger")
			s.Main.WantCount(t, note, 5, 1)
			s.Main.WantDone(t, 5, "gated/hidden")
			s.Main.WantCount(t, "stet: before you stop", 9, 1)
			s.Main.WantCount(t, brief, 9, 1)
			for _, name := range []string{"gated/a", "pair/a", "pair/b", "checked/a.js"} {
				r.WantFile(name, Absent)
			}
			if c.wirings[0] != "init" && strings.Contains(r.Stet("claude", "status", "--json"), `"lastFired": "`) {
				t.Error("Copilot's events were counted as Claude Code's")
			}
		})
	}
}

func TestCopilotIsNotSentWhatItReadsInAgentsMD(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, map[string]string{"sub/a": "a\n"})
	r.Stet("copilot")
	r.Stet("rule", globalRule)
	s := Copilot{}.Run(r.In("sub"))
	s.Main.WantCount(t, globalRule, 0, 1)
	if status := r.Stet("copilot", "status", "--json"); !strings.Contains(status, `"lastFired": "`) {
		t.Errorf("no event was counted:\n%s", status)
	}
}

func TestCopilotStatusFollowsTrustAndSwitches(t *testing.T) {
	t.Parallel()
	r := claimedRepo(t, "copilot", map[string]string{"pages/old": "old\n"})
	gated := func(name string, c Copilot) bool {
		c.Steps = []Step{Do(CopilotWrite(r.Path("pages/"+name), "x\n"))}
		c.Run(r)
		return r.Read("pages/"+name) == Absent
	}
	if gated("untrusted", Copilot{Untrusted: true}) {
		t.Error("the hooks ran in an untrusted folder")
	}
	wantStatus(t, r, "copilot", "until you trust this folder")
	if !gated("trusted", Copilot{}) {
		t.Error("the hooks did not run in a trusted folder")
	}
	wantStatus(t, r, "copilot", "")
	for _, file := range []string{".github/copilot/settings.local.json", ".github/copilot/settings.json", ".claude/settings.local.json", ".claude/settings.json"} {
		r.Write(file, `{"disableAllHooks": true}`)
		if gated(strings.ReplaceAll(file, "/", "-"), Copilot{}) {
			t.Errorf("%s did not turn the hooks off", file)
		}
		wantStatus(t, r, "copilot", file+" turns every hook off")
		r.Write(file, "{}")
	}
}

func TestCopilotHasTheUsersServerInAnUntrustedFolder(t *testing.T) {
	first, _ := wireUser(t, "copilot")
	first.Stet("init")
	s := Copilot{Untrusted: true, Allow: "stet", Steps: []Step{Do(MCP("stet_note", object{"text": centsNote, "globs": []string{"**"}}))}}.Run(first)
	s.Main.WantCount(t, brief, 0, 1)
	if !strings.Contains(first.Stet("notes"), centsNote) {
		t.Errorf("no note was left:\n%s", s.Main)
	}
}
