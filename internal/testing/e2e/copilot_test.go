package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// oldHooks returns settings that give call to the events of a prompt and a write.
func oldHooks(call object) string {
	call["type"] = "command"
	groups := []object{{"hooks": []object{call}}}
	return encode(object{"hooks": object{"UserPromptSubmit": groups, "PreToolUse": groups}})
}

// largeText is more than a pipe holds, so a hook that does not read it breaks the pipe.
var largeText = strings.Repeat("a line of the file\n", 20_000)

func TestCopilotRunsNoEventAsAScript(t *testing.T) {
	const free = "Run `touch file.ran` first.\n"
	play := func(r *Repo, plugin string) *Session {
		r.Stet("ask", "Which word?", "Save", "OK", "--globs", "web/**")
		return Copilot{
			Prompts: []string{"What does `touch prompt.ran` do?"}, Args: []string{"--plugin-dir", plugin},
			Steps: []Step{Do(CopilotWrite(r.Path("free.md"), free)), Do(CopilotWrite(r.Path("web/new.js"), "x\n"))},
		}.Run(r)
	}
	// ran looks wherever a hook may have been started.
	ran := func(r *Repo, plugin string) (marks []string) {
		for _, dir := range []string{r.Root, plugin} {
			found, _ := filepath.Glob(filepath.Join(dir, "*.ran"))
			marks = append(marks, found...)
		}
		return marks
	}
	copyPlugin := func(r *Repo) string {
		dir := filepath.Join(r.Home, "my plugin")
		check(r.t, os.CopyFS(dir, os.DirFS(filepath.Join(moduleRoot(), "plugin"))))
		return dir
	}
	t.Run("the plugin", func(t *testing.T) {
		r := newPluginShop(t)
		plugin := copyPlugin(r)
		s := play(r, plugin)
		if marks := ran(r, plugin); len(marks) > 0 {
			t.Errorf("an event was run, and made %q", marks)
		}
		r.WantFile("free.md", free)
		s.Main.WantDenied(t, 1, "Which word?")
	})
	t.Run("the old form does", func(t *testing.T) {
		r := newPluginShop(t)
		plugin := copyPlugin(r)
		r.WriteHome("my plugin/hooks/hooks.json", oldHooks(object{"command": "sh", "args": []string{"${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"}}))
		play(r, plugin)
		if marks := ran(r, plugin); len(marks) != 2 {
			t.Errorf("the prompt and the file made %q", marks)
		}
	})
}

func TestCopilotWorksForATeammateWithoutStet(t *testing.T) {
	play := func(r *Repo) *Session {
		r.OffPath = true
		return Copilot{Steps: []Step{Do(CopilotRead(r.Path(taxFile))), Do(CopilotWrite(r.Path("new.txt"), largeText))}}.Run(r)
	}
	for name, flags := range map[string][]string{"by name": nil, "through a command": {"--command", "env stet"}} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t, append(flags, "--project")...).Clone()
			s := play(r)
			s.Main.WantDone(t, 0, "const rate = 19")
			s.Main.WantDone(t, 1)
			if r.Read("new.txt") != largeText {
				t.Error("new.txt was not written")
			}
		})
	}
	t.Run("its own wiring", func(t *testing.T) {
		t.Parallel()
		r := NewRepo(t, map[string]string{taxFile: "tax\n"})
		r.Stet("copilot", "--project")
		s := play(r.Clone())
		s.Main.WantDone(t, 0, "tax")
		s.Main.WantDone(t, 1)
	})
	t.Run("the old form does not", func(t *testing.T) {
		r := newShop(t, "--project").Clone()
		r.Write(".claude/settings.json", oldHooks(object{"command": "stet-hook", "args": []string{}}))
		s := play(r)
		s.Main.WantDenied(t, 0, "hook errored")
		r.WantFile("new.txt", Absent)
	})
}

func TestCopilotIsGatedByClaudeCodesWiring(t *testing.T) {
	for name, c := range map[string]struct {
		flags   []string
		offPath bool
	}{
		"personal":                   {},
		"both files":                 {flags: []string{"--project"}},
		"by a path that has a space": {offPath: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t, c.flags...)
			r.OffPath = c.offPath
			r.Stet("claude")
			r.Stet("ask", "Which word?", "Save", "OK", "--globs", "web/**")
			s := Copilot{Steps: []Step{Do(CopilotRead(r.Path(taxFile))), Do(CopilotWrite(r.Path("web/new.js"), "x\n"))}}.Run(r)
			s.Main.WantDone(t, 0, "const rate = 19")
			s.Main.WantDenied(t, 1, "Which word?")
			s.Main.WantCount(t, centsNote, 2, 1)
		})
	}
}

func TestClaudeTellsATeammateWithoutStetOnce(t *testing.T) {
	r := newShop(t, "--project").Clone()
	r.OffPath = true
	s := Claude{Steps: []Step{Do(Read(r.Path(taxFile))), Do(Write(r.Path("new.txt"), largeText))}}.Run(r)
	s.Main.WantDone(t, 1)
	if n := strings.Count(strings.Join(s.HookReplies, ""), "stet-hook is missing"); n != 1 || s.HookErrors != nil {
		t.Errorf("the hooks said %q, and failed with %q", s.HookReplies, s.HookErrors)
	}
}
