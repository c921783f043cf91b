package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// wantStatus checks that a client's status fails with a problem that holds
// want or, if want is empty, that it passes.
func wantStatus(t *testing.T, r *Repo, client, want string) {
	t.Helper()
	out, err := r.Command(Binary("stet"), client, "status", "--json").Output()
	var status struct{ Problems []struct{ Message string } }
	check(t, json.Unmarshal(out, &status))
	if got := fmt.Sprint(status.Problems); (err == nil) != (want == "") || !strings.Contains(got, want) {
		t.Errorf("stet %s status: %v, with problems %s; want %q", client, err, got, want)
	}
}

func claimedRepo(t *testing.T, client string, files map[string]string) *Repo {
	t.Helper()
	r := NewRepo(t, files)
	r.Stet(client)
	r.Stet("ask", "Which layout?", "one", "two", "--globs", "pages/**")
	return r
}

func TestCodexStatusFollowsTrust(t *testing.T) {
	t.Parallel()
	r := claimedRepo(t, "codex", map[string]string{
		".codex/hooks.json": `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}}`,
	})
	write := func(name string) []Step {
		return []Step{Do(Patch("*** Add File: pages/"+name, "+x")), Do(MCP("stet_note", object{"text": "about " + name, "globs": []string{"pages/**"}}))}
	}
	wantStatus(t, r, "codex", "until you trust this project")
	if hooks := codexHooks(r, installedClient(t, "codex", "codex")); len(hooks) > 0 {
		t.Errorf("Codex found %d hooks in an untrusted project", len(hooks))
	}

	Codex{Unreviewed: true, Steps: write("skipped")[:1]}.Run(r)
	r.WantFile("pages/skipped", "x\n")
	wantStatus(t, r, "codex", "PreToolUse")

	s := Codex{Steps: write("gated")}.Run(r)
	s.Main.WantDenied(t, 0, "Which layout?")
	s.Main.WantDone(t, 1) // with no approval given
	wantStatus(t, r, "codex", "")

	r.Write(".codex/hooks.json", strings.Replace(r.Read(".codex/hooks.json"), `"timeout":10`, `"timeout":11`, 1))
	wantStatus(t, r, "codex", "until you trust them")
}

// The client works out each hash here, and status must arrive at the same.
func TestCodexTrustInEditedHooks(t *testing.T) {
	t.Parallel()
	program := installedClient(t, "codex", "codex")
	r := NewRepo(t, nil)
	r.OffPath = true
	r.Stet("codex")
	wired := r.Read(".codex/hooks.json")
	for _, edit := range [][]string{
		{},
		{`"timeout"`, `"statusMessage": "<é & \u2603>", "timeout"`},
		{`"matcher": "apply_patch|Bash|mcp__.*|request_user_input",`, ``, `"hooks": [`, `"matcher": ".*", "hooks": [`},
		{`"timeout": 10`, `"async": false`, `"timeout": 3`, `"async": false`},
		{`"timeout": 3`, `"timeout": 30`},
	} {
		r.Write(".codex/hooks.json", strings.NewReplacer(edit...).Replace(wired))
		configureCodex(r, program, "http://127.0.0.1:1", "", true)
		t.Logf("after %q", edit)
		wantStatus(t, r, "codex", "")
	}
}

// Codex takes a linked worktree's hooks from the main checkout.
func TestCodexTrustInAWorktree(t *testing.T) {
	t.Parallel()
	program := installedClient(t, "codex", "codex")
	r := claimedRepo(t, "codex", nil)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--message", "Wire")
	r.Git("worktree", "add", "--quiet", "../side")
	side := r.In("../side")
	configureCodex(side, program, "http://127.0.0.1:1", "", true)
	wantStatus(t, side, "codex", "")
	r.Stet("codex", "remove")
	if hooks := codexHooks(side, program); len(hooks) > 0 {
		t.Errorf("Codex found %d hooks in the worktree's own file", len(hooks))
	}
	wantStatus(t, side, "codex", "not wired")
	side.Stet("codex")
	Codex{Steps: []Step{Do(Patch("*** Add File: pages/a", "+x"))}}.Run(side).Main.WantDenied(t, 0, "Which layout?")
	wantStatus(t, side, "codex", "")
}

func TestCodexTrustInANestedProject(t *testing.T) {
	t.Parallel()
	program := installedClient(t, "codex", "codex")
	r := NewRepo(t, map[string]string{"app/a.go": ""}).In("app")
	r.Stet("init")
	r.Stet("codex")
	configureCodex(r, program, "http://127.0.0.1:1", "", true)
	wantStatus(t, r, "codex", "")
}

func TestCodexSkipsHooksAfterAByteOrderMark(t *testing.T) {
	t.Parallel()
	program := installedClient(t, "codex", "codex")
	r := claimedRepo(t, "codex", nil)
	r.Write(".codex/hooks.json", "\ufeff"+r.Read(".codex/hooks.json"))
	configureCodex(r, program, "http://127.0.0.1:1", "", true)
	if hooks := codexHooks(r, program); len(hooks) > 0 {
		t.Errorf("Codex found %d hooks", len(hooks))
	}
	wantStatus(t, r, "codex", "byte order mark")
}

// Status must fail for just those files of which the client reads no hook.
func TestCodexSkipsAFileWithAFault(t *testing.T) {
	t.Parallel()
	program := installedClient(t, "codex", "codex")
	r := NewRepo(t, nil)
	r.Stet("codex")
	configureCodex(r, program, "http://127.0.0.1:1", "", true)
	wired := r.Read(".codex/hooks.json")
	top := func(member string) string { return "{" + member + "," + wired[1:] }
	event := func(member string) string { return strings.Replace(wired, `"hooks": {`, `"hooks": {`+member+",", 1) }
	hook := func(members string) string { return event(`"PostCompact": [{"hooks": [{` + members + `}]}]`) }
	const command = `"type": "command", "command": "true", `
	for _, text := range []string{
		top(`"$schema": "x"`), top(`"description": "x"`), top(`"description": 1`), top(`"hooks": {}`),
		event(`"Notification": 3`), event(`"Stop": []`), event(`"SubagentStop": null`), event(`"PermissionRequest": [1]`),
		event(`"PostCompact": [{"command": "x"}]`), event(`"PostCompact": [{"matcher": ["x"]}]`),
		hook(`"command": "x"`), hook(`"type": "http"`), hook(`"type": "prompt"`), hook(`"type": "command"`),
		hook(command + `"timeout": "5"`), hook(command + `"timeout": 1.5`), hook(command + `"async": "no"`),
		hook(command + `"timeout": null, "statusMessage": null, "mine": 1`),
	} {
		r.Write(".codex/hooks.json", text)
		want := ""
		if len(codexHooks(r, program)) == 0 {
			want = "skips every hook in the file"
		}
		wantStatus(t, r, "codex", want)
		if t.Failed() {
			t.Fatal(text)
		}
	}
}

func TestGeminiStatusFollowsTrust(t *testing.T) {
	t.Parallel()
	r := claimedRepo(t, "gemini", map[string]string{".gemini/settings.json": "// ours\n{\n  \"ui\": {} // plain\n}\n"})
	write := func(name string) []Step { return []Step{Do(GeminiWrite("pages/"+name, "x"))} }

	Gemini{Untrusted: true, Steps: write("skipped")}.Run(r)
	r.WantFile("pages/skipped", "x")
	wantStatus(t, r, "gemini", "until you trust this folder")

	Gemini{Steps: write("gated")}.Run(r).Main.WantDenied(t, 0, "Which layout?")
	wantStatus(t, r, "gemini", "")

	// A teammate who lacks stet is not blocked by the committed settings.
	r.OffPath = true
	Gemini{Steps: write("free")}.Run(r)
	r.WantFile("pages/free", "x")
	wantStatus(t, r, "gemini", "not on PATH")
}
