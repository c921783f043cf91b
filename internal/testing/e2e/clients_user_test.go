package e2e

import (
	"strings"
	"testing"
)

const (
	ownRule  = "Write British spelling in every comment"
	ownCheck = "Never leave a FIXME behind"
)

// wireUser wires a client in the person's own settings, and returns a second repository of theirs.
func wireUser(t *testing.T, name string) (first, second *Repo) {
	t.Helper()
	t.Parallel()
	first, second = NewRepo(t, nil), NewRepo(t, map[string]string{"a.txt": "a\n", "sub/a.txt": "a\n"})
	second.Home = first.Home
	second.Git("add", "--all")
	second.Git("commit", "--quiet", "--message", "Start")
	first.WriteHome(".gemini/settings.json", geminiSettings)
	first.Stet(name, "--user")
	return first, second
}

// wantOwnRulesOnce plays a session in which the person's rule must come once, and their check deny once.
func wantOwnRulesOnce(t *testing.T, c client, r *Repo) {
	t.Helper()
	s := c.run(r, script{steps: []Step{Do(c.create(r.Path("sub/b.txt"), "FIXME")), Do(c.shell("true"))}})
	s.Main.WantCount(t, ownRule, 0, 1)
	s.Main.WantCount(t, ownRule, 2, 1)
	s.Main.WantCount(t, "b.txt was not written", 2, 1)
	r.WantFile("sub/b.txt", Absent)
	denials := strings.Count(strings.Join(s.HookReplies, ""), "b.txt was not written")
	if len(s.HookErrors) > 0 || denials > 1 {
		t.Errorf("the hooks denied %d times, and failed with %q", denials, s.HookErrors)
	}
}

func TestClientsWiredForTheUser(t *testing.T) {
	for _, c := range clients {
		t.Run(c.name, func(t *testing.T) {
			first, second := wireUser(t, c.name)
			first.Stet("rule", "--user", ownRule)
			first.Stet("rule", "--user", ownCheck, "--forbid", "FIXME", "--globs", "**/*.txt")

			wantOwnRulesOnce(t, c, second.In("sub"))
			if status := second.Git("status", "--porcelain", "--ignored"); status != "" {
				t.Errorf("the checkout is not clean:\n%s", status)
			}
			if c.name == "codex" { // its rig has replaced the file that lists the server
				second.Stet(c.name, "--user")
			}
			second.Stet(c.name, "status", "--user")

			second.Stet(c.name)
			wantOwnRulesOnce(t, c, second)
		})
	}
}

func TestClaudeHasTheUsersCommandsAndServer(t *testing.T) {
	first, second := wireUser(t, "claude")
	wantShown(t, Claude{Prompts: []string{"/stet-rule " + ownRule + " --user"}}.Run(first), "me:1")

	s := Claude{Steps: []Step{Do(MCP("stet_note", object{"text": "The generator needs a clean tree", "globs": []string{"a.txt"}}))}}.Run(second)
	s.Main.WantCount(t, ownRule, 0, 1)
	s.Main.WantDone(t, 0)
	for _, r := range []*Repo{first, second} {
		if status := r.Git("status", "--porcelain", "--ignored"); status != "" {
			t.Errorf("the checkout is not clean:\n%s", status)
		}
	}

	second.Stet("claude")
	wantShown(t, Claude{Prompts: []string{"/stet-rule Keep functions short"}}.Run(second), "rule 1")
	if n := strings.Count(second.Read(".stet/RULES.md"), "Keep functions short"); n != 1 {
		t.Errorf("with both wirings, the rule was made %d times", n)
	}
}
