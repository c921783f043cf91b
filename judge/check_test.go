package judge

import (
	"testing"

	"github.com/go-rod/rod/lib/input"

	"stet/canon"
	"stet/internal/field"
	"stet/internal/ops"
	"stet/internal/question"
)

func (r *rig) checkOf(ref string) canon.Check {
	r.Helper()
	store, err := r.project().Store()
	r.must(err)
	rule, err := store.Find(canon.Rule, ref)
	r.must(err)
	return rule.Check
}

func TestTheVariantsProveACheck(t *testing.T) {
	r := newRig(t)
	const bad, good = `console.log("saved", id)`, `logger.info("saved", id)`
	r.ask(question.Request{Question: "How do we log?", Options: []string{bad, good}, Globs: []string{"web/**"}})
	w := r.open()
	w.decide("Log through the logger")
	w.sees(".trial", `\bconsole\.log\(`)
	w.audit("a suggestion")
	w.press(input.Enter)
	w.sees("#toast", "Rule 1 stands")
	same(t, "a suggestion that was not taken", r.checkOf("1"), canon.Check{})

	w.undo()
	w.decide("Log through the logger")
	w.click("button", `\bconsole`)
	w.sees(".trial", "Proved. It flags 0 lines")
	w.replace("saved")
	w.sees(".example.bad", "B won, and is flagged")
	w.audit("an unproved check")
	w.press(input.Enter)
	w.sees(".remark", "flags B, which won")
	w.replace(`console\.`)
	w.sees(".trial", "Proved")
	w.press(input.Enter)
	w.sees(".entry", `Forbid console\.`)
	proved := canon.Check{Forbid: `console\.`, Bad: bad, Good: good}

	w.click("button", "Edit")
	w.replace("Log through the shared logger")
	w.press(input.Enter)
	w.sees(".entry h2", "shared logger")
	same(t, "after an edit", r.checkOf("2"), proved)

	_, err := r.project().Propose(t.Context(), ops.Suggestion{Text: "Leave no debugger statements", Fields: field.Set{Check: field.Check{Forbid: "debugger"}, Options: field.Options{Pinned: true}}})
	r.must(err)
	w = r.open()
	w.until(`$("[name=forbid]")?.value === "debugger" && $("[name=forbid]").checkVisibility()`)
	w.sees(".trial", "It flags 0 lines")
	w.press('y', input.Enter)
	w.sees("#toast", "Rule 3 stands")
	same(t, "accepted", r.checkOf("3").Forbid, "debugger")

	w.sees(".entry", "Forbid debugger\nPin")
	w.click("button", "Edit")
	w.reach("label", "Pin")
	w.click("button", "Save")
	w.sees(".entry", "Forbid debugger\nUnproved")
}

func TestTheFormShowsOnlyTheFieldsInUse(t *testing.T) {
	r := newRig(t)
	_, err := r.project().Propose(t.Context(), ops.Suggestion{Text: "Lint before you commit", Fields: field.Set{Options: field.Options{Needs: "make lint", On: []string{"git commit"}}}})
	r.must(err)
	w := r.open()
	const shown = `[...document.querySelectorAll(".patterns label [name]")].filter((e) => e.checkVisibility()).map((e) => e.name).join()`
	w.until(shown + ` === "on,needs"`)
	w.audit("a step")
	w.eval(`($("[name=more]").value = "warn", $("[name=more]").dispatchEvent(new Event("change")))`)
	w.until(shown + ` === "on,warn,needs" && document.activeElement.name === "warn"`)
	w.click("label", "Warn")
	w.click("button", "Accept")
	w.sees(".entry", "On git commit\nWarn\nNeeds make lint\nEvery file") // a step has no examples, so it is not called unproved
}
