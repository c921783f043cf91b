package e2e

import (
	"fmt"
	"slices"
	"testing"
)

func TestCodexPlaysAScript(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, map[string]string{
		taxFile: taxSource,
		".codex/hooks.json": `{"hooks":{"PreToolUse":[{"matcher":"apply_patch","hooks":[
			{"type":"command","command":"if grep -q claimed.go; then echo 'it is taken' >&2; exit 2; fi"}]}]}}`,
	})
	r.Stet("init")
	r.Stet("rule", globalRule)
	s := Codex{
		Prompts: []string{"Add two files.", "Thank you."},
		Config:  "[mcp_servers.stet]\ncommand = \"stet-mcp\"\nrequired = true\ndefault_tools_approval_mode = \"approve\"",
		Steps: []Step{
			Do(Shell("cat "+taxFile), Shell("grep rate "+taxFile)),
			Do(Patch("*** Add File: free.go", "+package free")),
			Do(Patch("*** Add File: claimed.go", "+package claimed")),
			Do(MCP("stet_rules", object{})),
			Say("One is there."),
		},
	}.Run(r)

	s.Main.WantDone(t, 0, "const rate = 19")
	s.Main.WantDone(t, 1)
	s.Main.WantDenied(t, 2, "it is taken")
	s.Main.WantDone(t, 3, globalRule)
	s.Main.WantFirst(t, "Thank you.", 5)
	s.Main.WantCount(t, "Add two files.", 5, 1)
	r.WantFile("free.go", "package free\n")
	r.WantFile("claimed.go", Absent)
	if want := []string{"One is there.", "Done."}; !slices.Equal(s.Shown, want) {
		t.Errorf("the person saw %q, want %q", s.Shown, want)
	}
}

func newCodexShop(t *testing.T) *Repo {
	t.Helper()
	t.Parallel()
	r := NewRepo(t, map[string]string{taxFile: taxSource, "web/src/app.js": "start()\n"})
	r.Stet("codex")
	r.Stet("rule", roundRule, "--globs", "billing/**")
	return r
}

func TestCodexHoldsAPatchInAHeredocOnce(t *testing.T) {
	for name, args := range map[string][]string{"with a transcript": nil, "without one": {"--ephemeral"}} {
		t.Run(name, func(t *testing.T) {
			r := newCodexShop(t)
			patch := Do(Shell("cd billing && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: new.go\n+x\n*** End Patch\nEOF"))
			s := Codex{Args: args, Steps: []Step{patch, patch}}.Run(r)
			s.Main.WantDenied(t, 0, roundRule)
			s.Main.WantCount(t, roundRule, 2, 1)
			r.WantFile("billing/new.go", "x\n")
		})
	}
}

func TestCodexScriptThatSwallowsADenialStillGetsTheRule(t *testing.T) {
	r := newCodexShop(t)
	a, b := Patch("*** Add File: billing/a.go", "+a"), Patch("*** Add File: billing/b.go", "+b")
	both := Do(JavaScript(fmt.Sprintf("try { %s } catch {}\ntry { %s } catch {}", a.script(), b.script())))
	s := Codex{Steps: []Step{both, both.After(func() {
		r.WantFile("billing/a.go", Absent)
		r.WantFile("billing/b.go", Absent)
	})}}.Run(r)
	s.Main.WantFirst(t, roundRule, 1)
	r.WantFile("billing/a.go", "a\n")
	r.WantFile("billing/b.go", "b\n")
}

// The notice of a damaged question goes with the denial, which must survive it.
func TestCodexDeniesAWholePatchWithANotice(t *testing.T) {
	r := newCodexShop(t)
	r.Stet("ask", question, "Save", "OK", "--globs", "web/**")
	s := Codex{Steps: []Step{
		Do(Patch("*** Add File: free", "+x", "*** Delete File: web/src/app.js")).After(func() { r.Write(".stet/pending/damaged/item.json", "{") }),
	}}.Run(r)
	s.Main.WantDenied(t, 0, question, "is damaged")
	r.WantFile("free", Absent)
	r.WantFile("web/src/app.js", "start()\n")
}

// Codex fires no hook for what is typed into a running command.
func TestCodexIsToldAtStopOfAViolationTypedIntoAShell(t *testing.T) {
	r := newCodexShop(t)
	const rule = "Log through the logger"
	r.Stet("rule", rule, "--globs", "web/**", "--forbid", `console\.log`)
	s := Codex{Steps: []Step{Do(JavaScript(`
		const {session_id} = await tools.exec_command({cmd: "sh", tty: true, yield_time_ms: 250})
		let chars = "echo console.log > web/a.js; echo fin''ished\n"
		while (!(await tools.write_stdin({session_id, chars, yield_time_ms: 250})).output.includes("finished")) chars = "\n"`))}}.Run(r)
	r.WantFile("web/a.js", "console.log\n")
	s.Main.WantFirst(t, rule, 2)
}

func TestCodexStillLoadsItsFallbackFile(t *testing.T) {
	t.Parallel()
	const own, config = "Indent every table with two tabs", `project_doc_fallback_filenames = ["CLAUDE.md"]`
	r := NewRepo(t, map[string]string{"CLAUDE.md": own + "\n"})
	r.WriteHome(".codex/config.toml", config)
	r.Stet("codex")
	r.Stet("rule", globalRule)
	s := Codex{Config: config}.Run(r)
	s.Main.WantFirst(t, own, 0)
	s.Main.WantFirst(t, globalRule, 0)
}
