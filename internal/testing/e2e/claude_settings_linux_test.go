package e2e

import (
	"encoding/json"
	"strings"
	"testing"
)

// untilSettingsChange waits until Claude Code has told the hook of a change of settings.
func untilSettingsChange(term *Terminal, r *Repo) {
	term.Until("ConfigChange", func() bool {
		var status struct {
			Events []struct{ Name, LastFired string }
		}
		out, _ := r.Command(Binary("stet"), "claude", "status", "--json").Output() // it exits 1 by then
		check(r.t, json.Unmarshal(out, &status))
		for _, event := range status.Events {
			if event.Name == "ConfigChange" {
				return event.LastFired != ""
			}
		}
		return false
	})
}

func TestClaudeKeepsTheGateWhenAScriptTurnsStetOff(t *testing.T) {
	for name, c := range map[string]struct{ script, notice string }{
		"emptied":         {"echo {} >.claude/settings.local.json", "hooks are gone"},
		"deleted":         {"rm .claude/settings.local.json", "hooks are gone"},
		"disableAllHooks": {`echo '{"disableAllHooks": true}' >~/.claude/settings.json`, "turns every hook off"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			r.Stet("ask", "Which word?", "Save", "OK", "--globs", "web/**")
			r.Write("reset.sh", c.script+"\n")
			r.WriteHome(".claude/settings.json", "{}")
			term := Claude{Args: []string{"--allowedTools", "Bash"}, Steps: []Step{
				Say("Ready."), bash("sh reset.sh"), Say("Reset."), Do(Write(r.Path("web/new.js"), "x\n")), Say("Tried."),
			}}.Open(r)
			term.Type("Hello.")
			term.See("Ready.")
			term.Type("Reset it.")
			term.See("Reset.")
			untilSettingsChange(term, r)
			told := strings.Contains(term.shown(), c.notice) // if the turn outlasted the client's delay
			term.Type("Go ahead.")
			term.See("Tried.")
			if !told {
				term.See(c.notice)
			}
			term.Main.WantDenied(t, 3, "Which word?")
		})
	}
}

func TestClaudeLetsGoWhenStetIsRemoved(t *testing.T) {
	r := newShop(t)
	r.Stet("ask", "Which word?", "Save", "OK", "--globs", "web/**")
	term := Claude{Steps: []Step{Say("Ready."), Do(Write(r.Path("web/new.js"), "x\n")), Say("Tried.")}}.Open(r)
	term.Type("Hello.")
	term.See("Ready.")
	r.Stet("claude", "remove")
	untilSettingsChange(term, r)
	term.Type("Go ahead.")
	term.See("Tried.")
	r.WantFile("web/new.js", "x\n")
}

func TestClaudeIsAnsweredOnceByOldLocalAndNewSharedHooks(t *testing.T) {
	r := newShop(t)
	personal := r.Read(".claude/settings.local.json")
	r.Stet("claude", "--project")
	r.Write(".claude/settings.local.json", personal)
	tax := Do(Write(r.Path(taxFile), "package billing\n"))
	s := Claude{Steps: []Step{tax, tax}}.Run(r)
	said := strings.Join(s.HookReplies, "\n")
	if s.HookRuns["SessionStart:startup"] != 2 || strings.Count(said, globalRule) != 1 || strings.Count(said, roundRule) != 1 {
		t.Errorf("the hooks ran %v, and said:\n%s", s.HookRuns, said)
	}
	s.Main.WantDone(t, 1)
}
