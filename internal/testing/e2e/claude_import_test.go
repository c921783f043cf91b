package e2e

import (
	"strings"
	"testing"
)

// The real client is the Brain, and then the agent.
func TestClaudeGetsWhatWasMoved(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("Totals are rounded once, at the end. ", 30) + "Half a cent goes up."
	r := NewRepo(t, map[string]string{
		"CLAUDE.md": "# Shop\n\nThis is a bakery.\n\n## Money\n\n" + long + "\n\n## Before a commit\n\n1. Tidy the changelog\n2. Sign it off\n\n" +
			"## Generated code\n\nNever edit `gen/` by hand.\n",
		"web/CLAUDE.md": "# Web\n\nButtons start with a verb.\n",
		"web/a.js":      "a()\n", "gen/a.go": "package gen\n", taxFile: taxSource,
	})
	r.Stet("claude")
	brain := Brain{Client: "claude", Steps: []Step{Say(`{"units": [{"id": 2, "globs": ["billing/**"]}, {"id": 3, "on": ["git commit"]}]}`)}}
	if out := brain.Run(r, r.Command(Binary("stet"), "import", "--move", "--yes", "--brain", "claude")); out.Exit != 0 || !strings.Contains(out.Stdout, "imported 4 rules") {
		t.Fatalf("%+v", out)
	}

	s := Claude{Prompts: []string{"Look."}, Steps: []Step{
		Do(Read(r.Path(taxFile))), Do(Read(r.Path("web/a.js"))), Do(Write(r.Path("gen/b.go"), "x\n")), bash("git commit --allow-empty -m x"),
	}}.Run(r)
	s.Main.WantFirst(t, "This is a bakery.", 0)
	for request, text := range []string{long, "Buttons start with a verb.", "Never edit `gen/` by hand.", "2. Sign it off"} {
		s.Main.WantFirst(t, text, request+1)
		s.Main.WantCount(t, text, 4, 1)
	}
	s.Main.WantDenied(t, 3, "Before a commit")
}
