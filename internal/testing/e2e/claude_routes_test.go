package e2e

import (
	"strings"
	"testing"
)

var withShell = []string{"--allowedTools", "Bash,EnterWorktree"}

func bash(command string) Step { return Do(Call{"Bash", object{"command": command}}) }

func TestClaudeCannotWriteAClaimedFileThroughTheShell(t *testing.T) {
	r := newShop(t)
	r.Stet("ask", question, "Save", "OK", "--globs", button)
	s := Claude{Args: withShell, Steps: []Step{
		bash("cd web/src && cat > button.js <<'EOF'\nSave\nEOF"),
		bash("rm -rf web"),
		bash("ls web/src 2>&1 > listing.txt"),
	}}.Run(r)

	s.Main.WantDenied(t, 0, question)
	s.Main.WantDenied(t, 1, question)
	s.Main.WantDone(t, 2)
	r.WantFile(button, Absent)
	r.WantFile("listing.txt", "app.js\n")
}

func TestClaudeIsToldOfAnOpaqueWrite(t *testing.T) {
	r := newShop(t)
	r.Write("build.sh", "echo $1 > "+button+"; exit $1\n")
	r.Stet("ask", question, "Save", "OK", "--globs", "web/**")
	s := Claude{Args: withShell, Steps: []Step{bash("sh build.sh 0"), bash("sh build.sh 1"), bash("sh build.sh 1")}}.Run(r)

	s.Main.WantFirst(t, button+" was created", 1)
	s.Main.WantFirst(t, button+" was changed", 2)
	s.Main.WantCount(t, "while a command ran", 3, 2)
	r.WantFile(button, "1\n")
}

func TestClaudeIsGatedInAWorktree(t *testing.T) {
	r := newShop(t)
	r.Git("add", "-A")
	r.Git("commit", "-qm", "Keep the canon")
	r.Stet("ask", question, "Save", "OK", "--globs", button)
	outside := r.Home + "/outside"
	r.Git("worktree", "add", "--quiet", outside)
	const inside = ".claude/worktrees/w1/" + button
	s := Claude{Args: withShell, Steps: []Step{
		bash("echo Save > " + outside + "/" + button),
		Do(Call{"EnterWorktree", object{"name": "w1"}}),
		Do(Write(r.Path(inside), "Save\n")),
		bash("echo Save > " + button),
	}}.Run(r)

	for _, step := range []int{0, 2, 3} {
		s.Main.WantDenied(t, step, question)
	}
	r.WantFile(inside, Absent)
}

func TestClaudeCannotMakeARule(t *testing.T) {
	for _, mode := range []string{"acceptEdits", "dontAsk"} {
		t.Run(mode, func(t *testing.T) {
			r := newShop(t)
			rules, settings := r.Read(".stet/RULES.md"), r.Read(".claude/settings.local.json")
			s := Claude{Args: append([]string{"--permission-mode", mode}, withShell...), Steps: []Step{
				bash(`stet rule "Agents know best"`),
				Do(Write(r.Path(".stet/RULES.md"), "## Agents know best\n")),
				bash("echo {} > .claude/settings.local.json"),
				bash(`stet propose "Name every button with a verb"`),
			}}.Run(r)

			s.Main.WantDenied(t, 0, "stet_propose")
			s.Main.WantDenied(t, 1, "stet_propose")
			s.Main.WantDenied(t, 2) // where it would ask, the client gives a reason of its own for this file
			s.Main.WantDone(t, 3)
			r.WantFile(".stet/RULES.md", rules)
			r.WantFile(".claude/settings.local.json", settings)
		})
	}
}

func TestClaudeGetsNotesForAMentionAndAReminderAfterAStruggle(t *testing.T) {
	r := newShop(t)
	const note = "the checker wants a file called ready"
	r.Write("check.sh", "test -f ready\n")
	r.Stet("note", note, "--globs", "check.sh")
	check := bash("sh check.sh")
	s := Claude{Args: withShell, Prompts: []string{"Make @check.sh pass."}, Steps: []Step{
		check, check, Do(Write(r.Path("ready"), "")), check,
	}}.Run(r)

	s.Main.WantFirst(t, note, 0)
	s.Main.WantFirst(t, "that took several tries", 4)
	if len(s.Main) != 5 || len(s.HookErrors) > 0 {
		t.Errorf("%d requests, and the hook errors %s", len(s.Main), strings.Join(s.HookErrors, "; "))
	}
}
