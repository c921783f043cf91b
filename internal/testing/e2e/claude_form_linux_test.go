package e2e

import (
	"strings"
	"testing"
	"time"
)

const (
	correction = "No, never label a button OK, say what it does."
	verbRule   = "A button is labelled with its action"
)

var (
	proposeVerbs = Do(MCP("stet_propose", object{"text": verbRule, "globs": []string{"web/**"}, "quote": "never label a button OK"}))
	readsApp     = func(r *Repo) Step { return Do(Read(r.Path("web/src/app.js"))) }
)

// openCorrectionForm returns a session that shows the form.
func openCorrectionForm(r *Repo, then ...Step) *Terminal {
	term := Claude{Steps: append([]Step{proposeVerbs}, then...)}.Open(r)
	term.Type(correction)
	term.See("Rule: " + verbRule)
	term.See("You said: “" + correction)
	return term
}

func TestClaudeKeepsACorrectionWithEnter(t *testing.T) {
	r := newShop(t)
	term := openCorrectionForm(r, readsApp(r))
	term.Press("\r", "\r")
	term.See("kept as rule 3")
	term.Until("the turn's end", func() bool { return len(term.Main) == 3 })
	term.Main.WantDone(t, 0, "accepted", verbRule)
	term.Main.WantCount(t, verbRule, 2, 1)

	next := Claude{Steps: []Step{readsApp(r)}}.Run(r)
	next.Main.WantFirst(t, "rule 3: "+verbRule, 1)
	next.Main.WantFirst(t, correction, Never)
}

func TestClaudeKeepsACorrectionForAllRepositories(t *testing.T) {
	r := newShop(t)
	term := openCorrectionForm(r)
	term.Press("a", "\r", "\r")
	term.See("kept as rule me:1")
	term.Until("the turn's end", func() bool { return len(term.Main) == 2 })
	term.Main.WantDone(t, 0, verbRule, "me:1")
}

func TestClaudeKeepsACorrectionAsEdited(t *testing.T) {
	r := newShop(t)
	term := openCorrectionForm(r)
	term.Press("e", "\r", "\r")
	term.See("as you word it")
	term.Press(" alone", "\r", ", docs/**", "\r", "\r", "\r")
	term.See("kept as rule 3")
	term.Until("the turn's end", func() bool { return len(term.Main) == 2 })
	term.Main.WantDone(t, 0, verbRule+" alone", "web/**, docs/**")
}

func TestClaudeGoesOnPastAnIgnoredForm(t *testing.T) {
	r := newShop(t)
	term := openCorrectionForm(r)
	half := time.Now().Add(30 * time.Second) // of the form's minute, which is all that one wait allows
	term.Until("half a minute", func() bool { return time.Now().After(half) })
	term.Until("the agent to go on", func() bool { return len(term.Main) == 2 })
	term.Main.WantDone(t, 0, "pending")

	next := Claude{Steps: []Step{readsApp(r)}}.Run(r)
	next.Main.WantFirst(t, correction, 1)
	next.Main.WantFirst(t, verbRule, Never)

	term.Press("\r", "\r")
	term.Until("the late answer", func() bool { return strings.Contains(r.Read(".stet/RULES.md"), verbRule) })
	term.Type("Carry on.")
	term.See("kept as rule 3")
	term.Until("the next turn", func() bool { return len(term.Main) == 3 })
	term.Main.WantCount(t, verbRule, 2, 1)
}

func TestHeadlessRunsWaitForNoForm(t *testing.T) {
	oneShot := clients[0]
	oneShot.title, oneShot.run = "claude -p", func(r *Repo, s script) *Session {
		return Claude{OneShot: true, Prompts: s.prompts, Steps: s.steps}.Run(r)
	}
	for _, c := range append([]client{oneShot}, clients...) {
		t.Run(c.title, func(t *testing.T) {
			t.Parallel()
			var asked time.Time
			s := c.run(wiredFor(t, c), script{prompts: []string{correction}, steps: []Step{
				proposeVerbs.After(func() { asked = time.Now() }),
				Say("Done.").After(func() {
					if time.Since(asked) >= time.Minute {
						t.Error("the call waited out its form")
					}
				}),
			}})
			s.Main.WantDone(t, 0, "later sessions are sent")
		})
	}
}

func TestClaudeRelaysAnAnswer(t *testing.T) {
	for name, confirm := range map[string]func(*Terminal){
		"form": func(term *Terminal) { term.Press("\r", "\r") },
		"slash": func(term *Terminal) {
			term.Press("\x1b")
			term.See("with “Save”. To confirm that: /stet accept")
			term.See("Done.")
			term.Type("/stet accept")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			write := Do(Write(r.Path(button), "Save\n"))
			term := Claude{Steps: []Step{
				askButton, Say("Which?"),
				Do(MCP("stet_await", object{"id": buttonID, "choice": "Save", "quote": "Go with Save"})), Say("Done."),
				write,
			}}.Open(r)
			term.Type("Label the button.")
			term.See("waits for your verdict")
			term.Type("Go with Save.")
			term.See("You said: “Go with Save.”")
			confirm(term)
			term.Until("the verdict", func() bool { return r.Read(".stet/decided/"+buttonID+"/item.json") != Absent && len(term.Main) == 4 })
			term.Type("Carry on.")
			term.Until("the write", func() bool { return len(term.Main) == 6 })
			term.Main.WantDone(t, 4)
			r.WantFile(button, "Save\n")
		})
	}
}
