package judge

import (
	"net/http"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"stet/canon"
	"stet/internal/ops"
)

func (r *rig) propose(text string, evidence ...canon.Evidence) string {
	r.Helper()
	proposed, err := r.project().Propose(r.Context(), ops.Suggestion{Text: text, Globs: []string{"web/**"}, Evidence: evidence})
	r.must(err)
	return proposed.Outcome.ID
}

func TestProposalsAreSettledByKeyboard(t *testing.T) {
	r := newRig(t)
	first := r.propose("Buttons start with a verb",
		canon.Evidence{Quote: "no, not <b>OK</b>. Say what the button does", Source: "2026-03-14, while editing web/buttons.ts"},
		canon.Evidence{Quote: "again: verbs on buttons.\nSave, Send, Delete."})
	second, third := r.propose("Never abbreviate a name"), r.propose("Errors name their cause")
	reworded, rejected := r.await(first), r.await(second)
	w := r.open()
	w.sees(".matches", "Matches 2 files")
	w.sees(".evidence", "not <b>OK</b>")
	w.sees(".evidence", "while editing web/buttons.ts")
	w.audit("a proposal")

	// A stray Enter accepts nothing, and what is typed outlasts a reload.
	w.press(input.Enter, 'e')
	w.enter(" in forms")
	w.press(input.Tab)
	w.replace("web/forms")
	w.sees(".matches", "Matches 1 file")
	w.reload()
	same(t, "before accepting", r.rules(), "")
	w.press('e', input.Enter)
	w.sees("#toast", "Rule 1 stands")
	same(t, "the agent's rule", reworded().Rule, "Buttons start with a verb in forms")

	w.until(`$("textarea").value === "Never abbreviate a name" && !$(".evidence")`)
	w.command('n')
	w.enter("you may")
	w.press(input.Enter)
	same(t, "the rejection", rejected().Verdict+": "+rejected().Because, "rejected: you may")
	w.until(`$("textarea").value === "Errors name their cause"`)
	w.undo()
	w.until(`$(".reason").value === "you may"`)
	same(t, "undone", r.status(second), canon.Pending)
	w.press('n', input.Enter)

	w.until(`$("textarea").value === "Errors name their cause"`)
	w.press('y', input.Enter)
	w.sees("#heading", "Nothing is waiting")
	same(t, "accepted", r.status(third), canon.Decided)
	same(t, "rules", r.rules(), "Buttons start with a verb in forms [web/forms]\nErrors name their cause [web/**]")
	w.click("button", "Verdicts")
	w.sees(".past", "Proposal rejected — you may")
}

func TestAProposalWaitsBehindQuestionsAndSurvivesBadInput(t *testing.T) {
	r := newRig(t)
	id := r.propose("Buttons start with a verb")
	r.askButton()
	same(t, "first in the queue", r.first().Question, "What should the button say?")
	queue := decode[state](r, r.get("state")).Pending
	same(t, "accepting two variants", r.post("accept", fields{"id": queue[0].ID}).status, http.StatusBadRequest)

	w := r.open()
	w.press(']')
	w.until(`$(".proposal")`)
	w.press('e')
	w.replace(" ")
	w.sees(".remark", "Word the rule")
	w.press(input.Enter)
	w.sees(".remark", "Accepting a proposal makes a rule")
	same(t, "still open", r.status(id), canon.Pending)

	_, err := r.project().Reject(r.Context(), id, ops.Decision{})
	r.must(err)
	w.sees("#bar", "This proposal was decided or withdrawn somewhere else")
	same(t, "accepting too late", r.post("accept", fields{"id": queue[1].ID}).status, http.StatusConflict)
	w.press(input.Escape)
	w.sees("#heading", "What should the button say?")
}

func TestAPersonalProposalStaysSoUnlessTheRequestSaysOtherwise(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	r := newRig(t)
	for _, c := range []struct {
		text, ref string
		body      fields
	}{
		{"Never abbreviate a name", "me:1", fields{}},
		{"Errors name their cause", "1", fields{"user": false}},
	} {
		_, err := r.project().Propose(r.Context(), ops.Suggestion{Text: c.text, User: true})
		r.must(err)
		c.body["id"] = decode[state](r, r.get("state")).Pending[0].ID
		same(t, "accepting", r.post("accept", c.body).status, http.StatusOK)
		same(t, "rule "+c.ref, r.storedRule(c.ref).Text, c.text)
	}
}
