package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const awkwardRule = `-Don't put "$HOME", $(id) or ` + "`a;b`" + ` in copy`

func wantShown(t *testing.T, s *Session, texts ...string) {
	t.Helper()
	for i, text := range texts {
		if shown, _, _ := strings.Cut(s.Shown[i], "Original prompt"); !strings.Contains(shown, text) {
			t.Errorf("turn %d showed %q, want %q", i, s.Shown[i], text)
		}
	}
	if len(s.Main) > 0 {
		t.Errorf("the model was asked %d times", len(s.Main))
	}
}

func TestClaudeRunsSlashCommandsWithoutTheModel(t *testing.T) {
	r := newShop(t)
	r.OffPath = true
	r.Stet("claude")
	r.Stet("ask", "Which word?", "Save", "OK")
	r.Stet("decide", buttonID, "A", "--because", reason)
	s := Claude{Prompts: []string{
		"/stet-undo", "/stet", "/stet-undo " + buttonID, "/stet-undo nope", "/stet-rule",
		"/stet-rule " + awkwardRule + "\nIt's shown as it is. --globs 'web/**'",
	}}.Run(r.In("web/src"))
	wantShown(t, s, "reopened "+buttonID, "Which word?", "discarded "+buttonID, `no question "nope"`, "Usage: /stet-rule", awkwardRule)

	var list struct {
		Rules []struct {
			Text  string
			Globs []string
		}
	}
	check(t, json.Unmarshal([]byte(r.Stet("rules", "--json")), &list))
	if n := len(list.Rules); n != 3 || list.Rules[2].Text != awkwardRule || !slices.Equal(list.Rules[2].Globs, []string{"web/**"}) ||
		!strings.Contains(r.Read(".stet/RULES.md"), "\n> It's shown as it is. ") {
		t.Errorf("the rules are:\n%s", r.Read(".stet/RULES.md"))
	}
}

// The client sends a command as a prompt first, and drops the answer to that.
func TestClaudeLosesNoNewsToASlashCommand(t *testing.T) {
	r := newShop(t)
	const rule = "Name every flag in the help"
	s := Claude{Prompts: []string{"Label it.", "/stet-rule " + rule, "/stet", "Carry on."}, Steps: []Step{askButton}, Idle: func(turn int) {
		if turn == 0 {
			r.Stet("decide", buttonID, "A", "--because", reason, "--no-rule")
		}
	}}.Run(r)
	s.Main.WantCount(t, reason, 2, 1)
	s.Main.WantCount(t, "- rule 3: "+rule, 2, 1)
}

func TestClaudeRunsSlashCommandsInAWorktree(t *testing.T) {
	r := newShop(t)
	r.Git("add", "-A")
	r.Git("commit", "-qm", "Keep the canon")
	r.Git("worktree", "add", "-q", ".claude/worktrees/w1")
	wantShown(t, Claude{Prompts: []string{"/stet-rule " + reason}}.Run(r.In(".claude/worktrees/w1")), reason)
	if !strings.Contains(r.Read(".claude/worktrees/w1/.stet/RULES.md"), reason) {
		t.Error("the worktree lacks the rule")
	}
}

func TestClaudeCannotCallSlashCommands(t *testing.T) {
	r := newShop(t)
	r.Stet("ask", "Which word?", "Save", "OK")
	skill := func(name, args string) Step { return Do(Call{"Skill", object{"skill": name, "args": args}}) }
	s := Claude{Args: []string{"--allowedTools", "Skill"}, Steps: []Step{
		skill("stet", ""), skill("stet-undo", buttonID), skill("stet-rule", reason),
	}}.Run(r)
	for step := range 3 {
		s.Main.WantDenied(t, step, "disable-model-invocation")
	}
	if strings.Contains(r.Stet("rules"), reason) || !strings.Contains(r.Stet("status"), buttonID) {
		t.Error("a command took effect")
	}
}

func TestClaudeKeepsThePersonsOwnCommands(t *testing.T) {
	const own = "Do as my own command says."
	for name, text := range map[string]string{
		"repo/.claude/commands/stet-rule.md":     own,
		"repo/web/.claude/commands/stet-rule.md": own,
		"repo/.claude/skills/stet-rule/SKILL.md": "---\ndescription: Mine\n---\n" + own,
		"home/.claude/commands/stet-rule.md":     own,
		"home/.claude/skills/stet-rule/SKILL.md": "---\ndescription: Mine\n---\n" + own,
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			path := filepath.Join(filepath.Dir(r.Root), name)
			check(t, os.MkdirAll(filepath.Dir(path), 0o777))
			check(t, os.WriteFile(path, []byte(text), 0o666))
			r.Stet("claude")
			Claude{Prompts: []string{"/stet-rule " + reason}}.Run(r.In("web")).Main.WantFirst(t, own, 0)
			if strings.Contains(r.Stet("rules"), reason) {
				t.Error("the hook took the command")
			}
		})
	}
}

func TestClaudeSaysWhenNoHookAnswersACommand(t *testing.T) {
	r := newShop(t)
	r.Write(".claude/settings.local.json", "{}")
	s := Claude{Prompts: []string{"/stet-rule Never run $(touch made) or `touch made`"}}.Run(r)
	s.Main.WantFirst(t, "did not answer /stet-rule, so nothing was done", 0)
	r.WantFile("made", Absent)
}

func TestClaudeRunsAPluginsCommandOnce(t *testing.T) {
	r := newShop(t)
	r.Write("plugin/.claude-plugin/plugin.json", `{"name": "stet"}`)
	r.Write("plugin/commands/undo.md", r.Read(".claude/commands/stet-undo.md"))
	r.Write("plugin/hooks/hooks.json", `{"hooks": {"UserPromptExpansion": [{"hooks": [{"type": "command", "command": "stet hook"}]}]}}`)
	r.Stet("ask", "Which word?", "Save", "OK")
	r.Stet("decide", buttonID, "A", "--because", reason)
	s := Claude{Args: []string{"--plugin-dir", r.Path("plugin")}, Prompts: []string{"/stet:undo " + buttonID}}.Run(r)
	if runs := s.HookRuns["UserPromptExpansion"]; runs != 2 || len(s.Main) > 0 || !strings.Contains(r.Stet("status"), "Which word?") {
		t.Errorf("hooks ran %v and showed %q; want the question open again", s.HookRuns, s.Shown)
	}
}
