package e2e

import (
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
