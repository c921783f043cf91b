package e2e

import (
	"encoding/json"
	"strings"
	"testing"
)

const (
	question = "Which word labels the main button?"
	reason   = "Buttons name the action that they perform"
	button   = "web/src/button.js"
)

func TestClaudeIsDeniedUntilThePersonDecides(t *testing.T) {
	r := newShop(t)
	id, _, _ := strings.Cut(r.Stet("ask", question, "Save", "OK", "--globs", "web/**"), "\n")
	write := Do(Write(r.Path(button), "Save\n"))
	s := Claude{Steps: []Step{
		write,
		write,
		Do(Write(r.Path("docs/elsewhere.md"), "free\n")),
		write.After(func() {
			r.WantFile(button, Absent)
			r.Stet("decide", id, "A", "--because", reason, "--no-rule")
		}),
	}}.Run(r)

	s.Main.WantDenied(t, 0, id, question, "web/**")
	s.Main.WantDenied(t, 1, id)
	s.Main.WantDone(t, 2)
	s.Main.WantDone(t, 3)
	s.Main.WantFirst(t, reason, 4)
	r.WantFile(button, "Save\n")
}

func TestClaudeAsksThroughMCP(t *testing.T) {
	r := newShop(t)
	write := Do(Write(r.Path(button), "Save\n"))
	var id string
	s := Claude{Steps: []Step{
		Do(MCP("stet_ask", object{"question": question, "options": []string{"Save", "OK"}, "globs": []string{"web/**"}})),
		write,
		{Before: func(s *Step) {
			var status struct{ Pending []struct{ ID string } }
			check(t, json.Unmarshal([]byte(r.Stet("status", "--json")), &status))
			if len(status.Pending) != 1 {
				t.Fatalf("pending questions: %v, want one", status.Pending)
			}
			id = status.Pending[0].ID
			r.Stet("decide", id, "A", "--because", reason)
			*s = Do(MCP("stet_await", object{"id": id}))
		}},
		write.After(func() { r.WantFile(button, Absent) }),
		write, // the verdict's rule may hold the write once
	}}.Run(r)

	s.Main.WantDone(t, 0, id, "pending")
	s.Main.WantDenied(t, 1, question)
	s.Main.WantDone(t, 2, "decided", reason)
	s.Main.WantDone(t, 4)
	r.WantFile(button, "Save\n")
}

func TestClaudeLeavesANoteForTheNextSession(t *testing.T) {
	r := newShop(t)
	const note = "start() must run after the DOM is ready, or the menu stays empty"
	first := Claude{Steps: []Step{Do(MCP("stet_note", object{"text": note, "globs": []string{"web/src/app.js"}}))}}.Run(r)
	first.Main.WantDone(t, 0)
	if notes := r.Read(".stet/NOTES.md"); !strings.Contains(notes, note) {
		t.Fatalf("NOTES.md lacks the note:\n%s", notes)
	}

	next := Claude{Steps: []Step{Do(Read(r.Path("web/src/app.js")))}}.Run(r)
	next.Main.WantFirst(t, note, 1)
}

func TestClaudeNotesAndAsksInTheWorktreeThatItEntered(t *testing.T) {
	r := newShop(t)
	r.Git("add", "-A")
	r.Git("commit", "-qm", "Keep the canon")
	const note = "start() must run after the DOM is ready, or the menu stays empty"
	s := Claude{Args: []string{"--allowedTools", "EnterWorktree"}, Steps: []Step{
		Do(Call{"EnterWorktree", object{"name": "w1"}}),
		Do(MCP("stet_note", object{"text": note, "globs": []string{"web"}})),
		Do(MCP("stet_ask", object{"question": "Which word", "options": []string{"Save", "OK"}, "globs": []string{"web"}})),
	}}.Run(r)
	s.Main.WantDone(t, 2, "which-word")
	r.Stet("decide", "which-word", "A", "--because", reason)
	for file, text := range map[string]string{".stet/NOTES.md": note, ".stet/RULES.md": reason} {
		if !strings.Contains(r.Read(".claude/worktrees/w1/"+file), text) || strings.Contains(r.Read(file), text) {
			t.Errorf("%q is not in the worktree's %s alone", text, file)
		}
	}
}
