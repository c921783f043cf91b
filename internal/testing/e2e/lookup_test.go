package e2e

import "testing"

// The server goes by the name that each client gives it, before any hook has fired.
func TestWiredClientsAreNotToldToLookRulesUp(t *testing.T) {
	for name, run := range map[string]func(*Repo) *Session{"claude": Claude{}.Run, "gemini": Gemini{}.Run} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := NewRepo(t, nil)
			r.Stet(name)
			s := run(r)
			s.Main.WantFirst(t, "you need not look them up", 0)
			s.Main.WantFirst(t, "call stet_rules", Never)
		})
	}
}

func TestClaudeReadsARuleOnceThroughAnImport(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, map[string]string{"CLAUDE.md": "@AGENTS.md\n"})
	r.Stet("claude")
	r.Stet("rule", globalRule)
	Claude{}.Run(r).Main.WantCount(t, globalRule, 0, 1)
}
