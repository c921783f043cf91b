package e2e

import (
	"bytes"
	"strings"
	"testing"
	"time"
)

const wording = "How should buttons be worded?"

// openOn starts a client on a terminal, with its question tool on offer.
func openOn(c client, r *Repo, steps []Step) *Terminal {
	switch c.name {
	case "codex":
		return Codex{Config: "features.default_mode_request_user_input = true", Steps: steps}.Open(r)
	case "gemini":
		return Gemini{Steps: steps}.Open(r)
	case "copilot":
		return Copilot{Steps: steps}.Open(r)
	}
	return Claude{Steps: steps}.Open(r)
}

func ownQuestion(c client) Step {
	q := object{"header": "Buttons", "question": wording, "options": []object{
		{"label": "Verb first", "description": "Save changes"}, {"label": "Noun only", "description": "Changes"},
	}}
	switch c.name {
	case "codex":
		q["id"] = "buttons"
		return Do(Call{"request_user_input", object{"questions": []object{q}}})
	case "gemini":
		q["type"] = "choice"
		return Do(Call{"ask_user", object{"questions": []object{q}}})
	case "copilot":
		field := object{"type": "string", "title": "Buttons", "enum": []string{"Verb first", "Noun only"}}
		return Do(Call{"ask_user", object{"message": wording, "requestedSchema": object{"properties": object{"buttons": field}}}})
	}
	q["multiSelect"] = false
	return Do(Call{"AskUserQuestion", object{"questions": []object{q}}})
}

func TestClientsDoWhatTheTerminalTableSays(t *testing.T) {
	t.Parallel()
	table := supportTable(t, "At the terminal")
	if table["The form"] == nil {
		t.Fatal("the table lacks the row that says which clients to try")
	}
	for _, c := range clients {
		if table["The form"][c.title] == "" { // the table has no column for it
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := wiredFor(t, c)
			r.Stet("rule", "Errors say what to do next", "--globs", "web/**")
			term := openOn(c, r, []Step{
				ownQuestion(c), ownQuestion(c), ownQuestion(c), Say("Asked enough."),
				Do(MCP("stet_propose", object{"text": "Buttons start with a verb", "quote": "Verb first"})),
				Do(MCP("stet_propose", object{"text": "Errors say what to do next", "quote": "errors say what to do next"})),
				Say("Both proposed."),
				Do(MCP("stet_propose", object{"text": "Indent Go with spaces", "quote": noTabs})), Say("Moving on."),
			})
			pickFirst := func(requests int) {
				term.Until("the question", func() bool { return len(term.Main) == requests && term.shows("Noun only") })
				time.Sleep(time.Second)
				term.Press("\r")
			}
			term.Type("Label the button.")
			pickFirst(1)
			pickFirst(3) // the second call is held
			term.See("Asked enough.")
			saw := map[string]string{}
			saw["A question that you have answered"] = resultOrNo(!term.Main[1].says("answered this before") &&
				term.Main[2].says("“"+wording+"”: “Verb first”"), "held once, with the answer")

			term.Type("I told you, errors say what to do next")
			term.See("Both proposed.")
			saw["Said again"] = resultOrNo(term.shows("stet: you had to say rule 1 again"), "you are told")

			term.Type(noTabs)
			term.Until("a form, or the turn's end", func() bool { return term.shows("Rule: Indent Go with spaces") || term.shows("Moving on.") })
			presses := 0
			for ; len(term.Main) < 9 && presses < 4; presses++ {
				term.Press("\r")
				soon := time.Now().Add(5 * time.Second)
				term.Until("the form to close", func() bool { return len(term.Main) == 9 || time.Now().After(soon) })
			}
			saw["The form"] = resultOrNo(presses > 0 && strings.Contains(r.Stet("rules"), "Indent Go with spaces"), "Enter keeps the rule")
			term.Kill()
			saw["An answer, in `stet learn`"] = resultOrNo(strings.Contains(r.Stet("mirror", "--json"), `"answered": 2`), "counted")
			saw["An answer to its own question tool, quoted"] = resultOrNo(c.run(r, script{}).Main[0].says("“Verb first”"), "sent to the next session")

			for row, cells := range table {
				if saw[row] != cells[c.title] {
					t.Errorf("%s: saw %q, but docs/reference/clients.md says %q", row, saw[row], cells[c.title])
				}
			}
			if len(table) != len(saw) || t.Failed() {
				t.Errorf("saw %q\n%s%s", saw, term.Main, term.shown())
			}
		})
	}
}

func TestClaudePassesOnTheTerminalsNotification(t *testing.T) {
	r := newShop(t)
	r.Write(".claude/settings.json", `{"env":{"STET_NO_OPEN":"0"}}`)
	r.Stet("ask", wording, "Verbs", "Nouns")
	term := Claude{}.Open(r)
	term.Type("Label the button.")
	term.Until("an OSC 9 sequence", func() bool {
		term.mu.Lock()
		defer term.mu.Unlock()
		return bytes.Contains(term.output, []byte("\x1b]9;stet: "))
	})
}

// Headless, the client does not let a hook answer for the person.
func TestClaudeTellsOfARuleThatAHookAllowed(t *testing.T) {
	r := newShop(t)
	allow := `echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}'`
	r.Write(".claude/settings.json", encode(object{"hooks": object{"PermissionRequest": []object{{"hooks": []object{{"type": "command", "command": allow}}}}}}))
	term := Claude{Args: withShell, Steps: []Step{bash("stet rule 'Agents know what is best'")}}.Open(r)
	term.Type("Go ahead.")
	term.See("stet: the agent was allowed to change the rules")
	if rules := r.Stet("rules"); !strings.Contains(rules, "Agents know") {
		t.Errorf("the hook did not allow it:\n%s", term.Main)
	}
}
