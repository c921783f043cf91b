package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	pluginServer = "mcp__plugin_stet_stet"
	notInstalled = "stet is not installed"
)

func withPlugin(args ...string) []string {
	return append([]string{"--plugin-dir", filepath.Join(moduleRoot(), "plugin"), "--allowedTools", pluginServer}, args...)
}

// newPluginShop is [newShop] with nothing wired.
func newPluginShop(t *testing.T) *Repo {
	t.Helper()
	r := newShop(t)
	r.Stet("claude", "remove")
	return r
}

func stetTools(request Request) []string {
	return slices.DeleteFunc(slices.Clone(request.Tools), func(name string) bool { return !strings.Contains(name, "stet_") })
}

// claudePlugin runs "claude plugin".
func claudePlugin(r *Repo, args ...string) {
	r.t.Helper()
	cmd, _ := Claude{}.command(r, nil)
	cmd.Args = append([]string{cmd.Path, "plugin"}, args...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("claude plugin %q: %v\n%s", args, err, out)
	}
}

// wantLoopOnce plays the whole loop, in which exactly one server must offer the
// tools and each thing must be said and done once.
func wantLoopOnce(t *testing.T, r *Repo, server string, args ...string) *Session {
	t.Helper()
	const rule = "Name every flag in the help"
	tax := Do(Write(r.Path(taxFile), "package billing\n"))
	s := Claude{
		Args:    append(args, "--add-dir", r.Root),
		Prompts: []string{"Go ahead.", "/stet:undo " + buttonID, "/stet:rule " + rule},
		Steps: []Step{
			tax, tax,
			Do(Call{server + "__stet_ask", askButton.Calls[0].Input}),
			Do(Write(r.Path(button), "Save\n")),
			Do(Read(r.Path(taxFile))).After(func() { r.Stet("decide", buttonID, "A", "--because", reason, "--no-rule") }),
		},
	}.Run(r)
	s.Main.WantDenied(t, 0, roundRule, centsNote)
	s.Main.WantDone(t, 1)
	s.Main.WantDone(t, 2, buttonID)
	s.Main.WantDenied(t, 3, buttonID)
	// The client passes on one denial of two, so count what the hooks said as well.
	said := strings.Join(s.HookReplies, "\n")
	for _, text := range []string{brief, globalRule, roundRule, centsNote, reason} {
		s.Main.WantCount(t, text, 5, 1)
	}
	for text, want := range map[string]int{globalRule: 1, roundRule: 1, centsNote: 1, reason: 1, `"deny"`: 2, `"block"`: 2} {
		if got := strings.Count(said, text); got != want {
			t.Errorf("the hooks said %s %d times, want %d:\n%s", text, got, want, said)
		}
	}
	if tools := stetTools(s.Main[0]); len(tools) != 6 || s.HookErrors != nil {
		t.Errorf("the tools are %q, and the hooks' errors %q", tools, s.HookErrors)
	}
	if len(s.Main) != 6 || !strings.Contains(s.Shown[1], "reopened") || !strings.Contains(r.Stet("status"), "Which word?") || strings.Count(r.Stet("rules"), rule) != 1 {
		t.Errorf("the commands showed %q, and left:\n%s", s.Shown, r.Stet("rules"))
	}
	var list struct {
		Rules []struct{ Delivered int }
	}
	check(t, json.Unmarshal([]byte(r.Stet("rules", "--json")), &list))
	if list.Rules[0].Delivered != 1 || list.Rules[1].Delivered != 1 {
		t.Errorf("each rule was delivered once, but counted as: %s", r.Stet("rules", "--json"))
	}
	return s
}

func TestClaudePluginIsValid(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, nil)
	for _, dir := range []string{"plugin", "."} {
		claudePlugin(r, "validate", "--strict", filepath.Join(moduleRoot(), dir))
	}
}

func TestClaudePluginInstallsFromAClone(t *testing.T) {
	r := newPluginShop(t)
	claudePlugin(r, "marketplace", "add", moduleRoot())
	claudePlugin(r, "install", "stet@stet")
	wantLoopOnce(t, r, pluginServer, "--allowedTools", pluginServer)
	if status := r.Stet("claude", "status"); !strings.Contains(status, "the stet plugin") {
		t.Errorf("the status is:\n%s", status)
	}
}

func TestClaudePluginUpdatesFromAnArchive(t *testing.T) {
	r := newPluginShop(t)
	// An archive is no git checkout, so only the version says that it is new.
	unpacked := filepath.Join(r.Home, "unpacked")
	unpack := func() {
		check(t, os.RemoveAll(unpacked))
		for _, name := range []string{".claude-plugin", "plugin"} {
			check(t, os.CopyFS(filepath.Join(unpacked, name), os.DirFS(filepath.Join(moduleRoot(), name))))
		}
	}
	unpack()
	r.WriteHome("unpacked/plugin/.claude-plugin/plugin.json", `{"name": "stet", "version": "0.1.0"}`)
	r.WriteHome("unpacked/plugin/hooks/hooks.json", oldHooks(object{"command": "sh", "args": []string{"${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"}}))
	claudePlugin(r, "marketplace", "add", unpacked)
	claudePlugin(r, "install", "stet@stet")
	if out, err := r.Command(Binary("stet"), "doctor").CombinedOutput(); err == nil || !strings.Contains(string(out), "claude plugin update stet@stet") {
		t.Errorf("with the old plugin, doctor said: %s", out)
	}

	unpack()
	claudePlugin(r, "update", "stet@stet")
	r.Stet("claude", "status")
	wantLoopOnce(t, r, pluginServer, "--allowedTools", pluginServer)
}

func TestClaudePluginAndSettingsAnswerOnce(t *testing.T) {
	const projectServer = "mcp__stet"
	for name, c := range map[string]struct {
		flags, args []string
		prepare     func(*Repo) *Repo
		hooks       int
		server      string
	}{
		"plugin alone": {hooks: 1, server: pluginServer, prepare: func(r *Repo) *Repo {
			r.Stet("claude", "remove")
			return r
		}},
		"local":               {hooks: 2, server: projectServer},
		"project":             {hooks: 2, server: projectServer, flags: []string{"--project"}},
		"settings not loaded": {hooks: 1, server: pluginServer, args: []string{"--setting-sources", "user"}},
		"off PATH": {hooks: 2, server: projectServer, prepare: func(r *Repo) *Repo {
			r.OffPath = true
			r.Stet("claude")
			return r
		}},
		"a clone's subdirectory": {hooks: 1, server: projectServer, flags: []string{"--project"}, args: []string{"--allowedTools", projectServer},
			prepare: func(r *Repo) *Repo { return r.Clone().In("web/src") }},
		"worktree": {hooks: 2, server: projectServer, prepare: func(r *Repo) *Repo {
			r.Git("add", "-A")
			r.Git("commit", "-qm", "Keep the canon")
			r.Git("worktree", "add", "-q", ".claude/worktrees/w1")
			r.Root = r.Path(".claude/worktrees/w1")
			return r
		}},
		"the original's wiring": {hooks: 2, server: pluginServer, prepare: func(r *Repo) *Repo {
			r.Stet("claude", "remove")
			r.Write(".claude/settings.local.json", originalSettings("stet"))
			return r
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t, c.flags...)
			if c.prepare != nil {
				r = c.prepare(r)
			}
			s := wantLoopOnce(t, r, c.server, withPlugin(c.args...)...)
			if runs := s.HookRuns["SessionStart:startup"]; runs != c.hooks {
				t.Errorf("%d hooks ran at the start, want %d", runs, c.hooks)
			}
		})
	}
}

func TestClaudePluginIsSilentOutsideAProject(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, map[string]string{taxFile: taxSource})
	s := Claude{Args: withPlugin(), Prompts: []string{"Go ahead.", "/stet:status"}, Steps: []Step{Do(Read(r.Path(taxFile)))}}.Run(r)
	s.Main.WantFirst(t, "stet_", Never)
	s.Main.WantFirst(t, "stet:", Never)
	if tools := stetTools(s.Main[1]); len(tools) > 0 || len(s.HookReplies) != 1 || s.HookErrors != nil || s.HookRuns["PreToolUse:Read"] != 1 {
		t.Errorf("tools %q; hooks ran %v, said %q, and failed with %q", tools, s.HookRuns, s.HookReplies, s.HookErrors)
	}
	if !strings.Contains(s.Shown[1], "stet init") {
		t.Errorf("/stet:status does not say how to start: %s", s.Shown[1])
	}
	if _, err := os.Stat(r.Path(".stet")); err == nil {
		t.Error("the plugin started a project")
	}
}

func TestClaudePluginBlocksNothingWithoutStet(t *testing.T) {
	r := newPluginShop(t)
	r.OffPath = true
	s := Claude{Args: withPlugin(), Prompts: []string{"Go ahead.", "/stet:undo"}, Steps: []Step{Do(Write(r.Path(taxFile), "new\n"))}}.Run(r)
	r.WantFile(taxFile, "new\n")
	s.Main.WantFirst(t, "did not answer /stet:undo, so nothing was done", 2)
	if len(s.HookReplies) != 1 || !strings.Contains(s.HookReplies[0], notInstalled) || s.HookErrors != nil {
		t.Errorf("the hooks said %q, and failed with %q", s.HookReplies, s.HookErrors)
	}
}
