package judge

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
)

// reword edits a rule as the command line does.
func (r *rig) reword(ref, text string, fields ...field.Change) {
	r.Helper()
	change := ops.Change{Text: &text}
	if len(fields) > 0 {
		change.Fields = fields[0]
	}
	_, err := r.project().Edit(r.Context(), canon.Rule, ref, change)
	r.must(err)
}

func setField(key, value string) field.Change {
	for i := range field.All {
		if f := &field.All[i]; f.Key == key {
			return field.Change{f: {value}}
		}
	}
	panic("no field " + key)
}

func (w *window) wording() string {
	return w.eval(`$(".wording textarea").value + " | " + $(".wording .last input").value`)
}

func TestAnEditDuringWordingIsNotOverwritten(t *testing.T) {
	const mine, theirs = "Buttons name their action", "Labels are verbs"
	for choice, want := range map[string]string{
		"Keep that one": theirs + ", Save", "Replace it with mine": mine + ", ", "Edit both together": mine + " " + theirs + ", Save",
	} {
		t.Run(choice, func(t *testing.T) {
			r := newRig(t)
			told := r.await(r.askButton())
			w := r.open()
			w.decide(reason)
			w.replace(mine)
			r.reword("1", theirs, setField("forbid", "Save"))
			w.reload() // the draft remembers what it started from
			w.click("button", "Keep rule")
			w.sees(".conflict", theirs)
			w.sees(".conflict", "Forbid Save")
			w.audit("a conflict")
			same(t, "the person's words", w.wording(), mine+" | web/**")
			same(t, "before choosing", r.rules(), theirs+" [web/**]")
			if w.click("button", choice); choice == "Edit both together" {
				w.click("button", "Keep rule")
			}
			v := r.project().Verdict(told())
			same(t, "the rule", strings.TrimSpace(v.Rule+" "+v.Body)+", "+v.Entry.Forbid, want)
		})
	}
}

func TestADuplicatedTabDoesNotOverwriteTheFirst(t *testing.T) {
	r := newRig(t)
	r.askButton()
	first := r.open()
	first.decide(reason)
	storage := first.eval(`JSON.stringify(sessionStorage)`)
	second := r.open(func(w *window) { w.atStart(`Object.assign(sessionStorage, ` + storage + `)`) })
	first.replace("Labels are verbs")
	first.click("button", "Keep rule")
	first.sees("#toast", "Rule 1 stands")
	second.click("button", "No rule")
	second.sees(".conflict", "Labels are verbs")
	same(t, "rules", r.rules(), "Labels are verbs [web/**]")
}

func TestAWordingOutlastsAnyUndo(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	w := r.open()
	w.decide(reason)
	w.replace("Labels are verbs")
	w.press(input.Tab)
	w.replace("docs/**")
	w.click("label", "Pin")
	w.click(".reveal button", "Undo")
	w.decide("A phrase says what is kept")
	same(t, "after an undo", w.wording()+" "+w.eval(`$("[name=pin]").checked`), "Labels are verbs | docs/** true")

	_, err := r.project().UndoAs(t.Context(), id, ops.UndoOptions{})
	r.must(err)
	w.until(`$(".reason")?.value === "A phrase says what is kept"`)
	w.press('a')
	w.replace("One word is enough for a button")
	w.press(input.Enter)
	w.sees(".reveal", "You chose A")
	same(t, "after another pick", w.wording(), "One word is enough for a button | docs/**")
	w.reload()
	w.click(".earlier button", "Labels are verbs")
	same(t, "taken up again", w.wording(), "Labels are verbs | docs/**")
}

func TestUndoAsksAboutAnEditedRule(t *testing.T) {
	for choice, want := range map[string]string{
		"Cancel": "decided Labels are verbs [web/**]", "Undo, and keep": "pending Labels are verbs [web/**]", "Undo, and remove": "pending ",
	} {
		r := newRig(t)
		id := r.askButton()
		w := r.open(network)
		w.keep(reason)
		r.reword("1", "Labels are verbs")
		w.click("button", "Verdicts")
		w.click(".past button", "Undo")
		w.sees("dialog", "Labels are verbs")
		w.audit("the question before an undo")
		w.click("dialog button", choice)
		w.until(`!$("dialog.edited")`)
		w.quiet()
		same(t, choice, fmt.Sprint(r.status(id), " ", r.rules()), want)
	}
}

func TestAnUndoWhoseReplyIsLostTakesNoOlderVerdict(t *testing.T) {
	r := newRig(t)
	r.askButton()
	r.askAnother("Which verb?")
	w := r.open(network)
	w.keep(reason)
	w.keep("Start each label with a verb")
	w.eval(`(failing = "undo", deaf = true)`)
	w.undo()
	w.until(`$(".reason")?.value === "Start each label with a verb"`)
	w.quiet()
	w.undo()
	w.sees("#toast", "undone already")
	same(t, "rules", r.rules(), reason+" [web/**]")
}

func TestNoRuleLeavesNoTrace(t *testing.T) {
	r := newRig(t)
	r.askButton()
	r.askAnother("Which verb?")
	w := r.open()
	w.decide(reason)
	rule := decode[shownItem](r, r.get("item?id="+w.eval(`JSON.parse(sessionStorage["stet:question"]).value`))).Ruling.Rule
	file := filepath.Join(r.dir, ".stet", "RULES.md")
	same(t, "in the draft", r.has(file, rule.ID), true)
	w.click("button", "No rule")
	w.sees("#heading", "Which verb?")
	same(t, "afterwards", r.has(file, rule.ID), false)
	w.keep("Start each label with a verb")
	w.sees("#toast", "Rule 1 stands")
}

func TestAProposedCheckGoesToItsRule(t *testing.T) {
	r := newRig(t)
	_, _, err := r.project().AddRule(t.Context(), "Log through the logger", nil, nil)
	r.must(err)
	_, err = r.project().Propose(t.Context(), ops.Suggestion{Text: "Log through the logger", Fields: field.Set{Check: field.Check{Forbid: "console"}}})
	r.must(err)
	r.reword("1", "Print nothing directly")
	w := r.open()
	w.sees("#heading", "Add this check to rule 1?")
	same(t, "the rule as it reads now", w.wording(), "Print nothing directly | ")
	w.press('e')
	w.replace("Send messages to the shared logger")
	r.reword("1", "Print nothing at all")
	w.press(input.Enter)
	w.sees(".conflict", "Print nothing at all")
	w.click("button", "Replace it with mine")
	w.sees("#toast", "Rule 1 stands")
	same(t, "rules", r.rules()+r.checkOf("1").Forbid, "Send messages to the shared logger []console")
}
