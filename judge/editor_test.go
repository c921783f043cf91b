package judge

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/rulebook"
)

// seed stores rules as they are given.
func (r *rig) seed(entries ...canon.Entry) (stored []canon.Entry) {
	r.Helper()
	store, err := r.project().Store()
	r.must(err)
	r.must(store.Update(r.Context(), func(tx *canon.Tx) error {
		stored, err = tx.AddAll(canon.Rule, entries)
		return err
	}))
	return stored
}

func (r *rig) storedRule(ref string) canon.Entry {
	r.Helper()
	rule, err := findRule(r.project(), ref)
	r.must(err)
	return rule
}

// use scrolls to the control with a label, and clicks it.
func (w *window) use(label string) {
	w.Helper()
	w.reach(fmt.Sprintf("[aria-label=%q]", label), "")
}

// reach is click for what may be out of sight.
func (w *window) reach(selector, text string) {
	w.Helper()
	find := fmt.Sprintf(`$$(%q).find((e) => e.checkVisibility() && e.innerText.startsWith(%q))`, selector, text)
	w.until(find)
	w.eval(find + `.scrollIntoView({block: "center"})`)
	w.click(selector, text)
}

// fillIn types over what a field holds.
func (w *window) fillIn(selector, text string) {
	w.Helper()
	w.until(fmt.Sprintf(`$(%q)`, selector))
	w.eval(fmt.Sprintf(`$(%q).focus()`, selector))
	w.replace(text)
}

const (
	textField   = ".open textarea"
	searchField = ".finder input"
	noEditor    = `!$(".entry.open")`
)

func TestAddingARuleAndEditingAllOfIt(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	r := newRig(t)
	r.write(filepath.Join(r.dir, "web/log.ts"), "let a\nconsole.log(a)\n")
	w := r.open()
	w.click("button", "Add a rule")
	w.replace("Log through the shared logger")
	w.fillIn("[name=body]", "It adds the request's id.\n\n- even in tests")
	w.fillIn(".open .last input", "web/**")
	w.fillIn("[name=tags]", "logs, method")
	w.reach("button", "Add a check")
	w.replace(`console\.log`)
	w.sees(".flagged", "web/log.ts:2\nconsole.log(a)")
	w.audit("a new rule")
	w.reach("button", "Add rule")
	w.until(noEditor)
	rule := r.storedRule("1")
	same(t, "stored", fmt.Sprint(rule.Body, rule.Globs, rule.Tags, rule.Forbid), "It adds the request's id.\n\n- even in tests[web/**] [logs method]console\\.log")
	w.click("summary", "What it flags")
	w.sees(".flags", "web/log.ts:2")

	w.use("Edit rule 1")
	w.replace("Log through the logger\nNever the console.")
	w.fillIn("[name=tags]", "logs")
	w.reach("label", "In all my repositories")
	w.reach("button", "Save")
	w.sees(".entry", "Yours, in all your repositories")
	moved := r.storedRule("me:1")
	same(t, "a second line joins the explanation", moved.Body, "Never the console.\n"+rule.Body)
	same(t, "the rest", fmt.Sprint(moved.Tags, moved.Forbid), `[logs]console\.log`)
	same(t, "rules", r.rules(), "Log through the logger [web/**]")

	w.until(noEditor) // until then, the message is that of the first change
	w.click("#toast button", "Undo")
	w.sees(".entry h2", "shared logger")
	same(t, "undone", new(r.storedRule(rule.ID)).FullRevision(), rule.FullRevision())
	same(t, "still personal", r.has(rulebook.PersonalFile(), "logger"), false)

	again := r.post("add", fields{"kind": "rule", "text": rule.Text, "body": "Another reason.", "globs": rule.Globs})
	same(t, "the same rule with another explanation", again.status, http.StatusOK)
	same(t, "that explanation is stored", r.has(filepath.Join(r.dir, ".stet/RULES.md"), "Another reason."), true)
}

func TestAnImportedPassageKeepsItsLines(t *testing.T) {
	r := newRig(t)
	passage := r.seed(canon.Entry{Text: "Testing", Body: "- run them:\n  - `make test`\n\n```sh\nmake lint\n```", Source: "CLAUDE.md", Passage: "abcdef.123456"})[0]
	w := r.open()
	w.use("Edit rule 1")
	w.replace("Testing and linting")
	w.press(input.Enter)
	w.sees(".entry h2", "and linting")
	now := r.storedRule("1")
	same(t, "the passage", now.Body+now.Source+now.Passage, passage.Body+passage.Source+passage.Passage)
}

func TestTheRevisionCoversAllThatCanBeEdited(t *testing.T) {
	r := newRig(t)
	r.seed(canon.Entry{Text: "Log through the logger", Check: canon.Check{Forbid: "console"}})
	for key, value := range (fields{"text": "Use the logger here", "body": "Why", "globs": []string{"web/**"}, "tags": []string{"a"}, "pin": true, "warn": true, "bad": "console.log()", "good": "log()"}) {
		was := r.storedRule("1")
		decode[any](r, r.post("revise", fields{"kind": "rule", "id": was.ID, "revision": was.FullRevision(), key: value}))
		same(t, "a removal that has not seen "+key, r.post("remove", fields{"kind": "rule", "id": was.ID, "revision": was.FullRevision()}).status, http.StatusConflict)
	}
}

func TestAConflictLosesNeitherText(t *testing.T) {
	for way, want := range map[string]string{
		"Keep both":              "Count money in cents [web/**]\nKeep prices in pence []",
		"Put my changes over it": "Keep prices in pence [web/**]",
		"Save as a new rule":     "Keep prices in pence []",
	} {
		t.Run(way, func(t *testing.T) {
			r := newRig(t)
			r.seed(canon.Entry{Text: "Keep prices in cents"})
			w := r.open()
			w.use("Edit rule 1")
			w.replace("Keep prices in pence")
			_, err := r.project().Edit(t.Context(), canon.Rule, "1", ops.Change{Text: new("Count money in cents"), Globs: []string{"web/**"}})
			r.must(err)
			w.sees(".conflict", "Count money in cents")
			if strings.HasPrefix(way, "Save") {
				_, err = r.project().RemoveAll(t.Context(), canon.Rule, []string{"1"})
				r.must(err)
			}
			w.reach("button", way)
			w.until(noEditor)
			same(t, "rules", r.rules(), want)
		})
	}
}

func TestADraftOutlivesWhateverRedrawsThePage(t *testing.T) {
	r := newRig(t)
	var many []canon.Entry
	for i := range 40 {
		many = append(many, canon.Entry{Text: fmt.Sprint("Keep area ", i, " apart")})
	}
	r.seed(many...)
	w := r.open()
	w.use("Edit rule 40")
	w.replace("Half a thought")
	w.fillIn("[name=body]", "and its reason")
	const kept = `$(".open textarea")?.value === "Half a thought" && $("[name=body]").value === "and its reason"`

	r.seed(canon.Entry{Text: "Made in a terminal"})
	w.sees(".entry", "Made in a terminal")
	w.until(kept + ` && document.activeElement.name === "body"`)
	w.reach("button", "Show more")
	w.until(kept + ` && $$(".entry").length === 41`)
	w.fillIn(searchField, "terminal")
	w.until(kept + ` && $$(".entry").length === 2`)
	w.reach("button", "Notes")
	w.sees(".finder", "unsaved")
	w.click("button", "Rules")
	w.until(kept)
	w.reload()
	w.until(kept)
	r.propose("Errors name their cause")
	w.sees("#heading", "The canon")
	w.until(kept)
	w.click("button", "Canon")
	w.sees("#heading", "Make this a rule?")
	w.press('r')
	w.until(kept)

	w.reach("button", "Cancel")
	w.until(noEditor)
	w.click("#toast button", "Undo")
	w.until(kept)
}

func TestRowsAreCurrentWhileAnotherEditorIsOpen(t *testing.T) {
	r := newRig(t)
	stored := r.seed(canon.Entry{Text: "Keep prices in cents", Body: "Floats drift."}, canon.Entry{Text: "Name each button"}, canon.Entry{Text: "Log with the logger"})
	w := r.open()
	w.use("Edit rule 2")
	w.use("Edit rule 3")
	w.replace("Log with the shared logger")
	w.press(input.Enter)
	w.sees(".entry h2", "shared logger")
	w.use("Remove rule 1")
	w.reach("button", "Remove rule 1")
	w.until(`$$(".entry").length === 2 && $$(".entry.open").length === 1`)

	w.reload()
	w.reach("summary", "2 changes")
	w.use("Undo: Removed rule 1")
	w.sees(".entry", "Floats drift.")
	same(t, "the id under its old number", r.storedRule("1").ID, stored[0].ID)
}

func TestRemovingOneVersionLeavesTheOther(t *testing.T) {
	for gone, left := range map[string]string{":first-child": "Indent with tabs []", ":last-child": "Indent with spaces []"} {
		r := newRig(t)
		r.write(filepath.Join(r.dir, ".stet/RULES.md"), "## 1 — Indent with tabs <!-- id:aaaaaa -->\n## 1 — Indent with spaces <!-- id:aaaaaa -->\n")
		first := r.storedRule("1")
		same(t, "an edit, which would drop one", r.post("revise", fields{"kind": "rule", "id": first.ID, "revision": first.FullRevision(), "text": "Indent well"}).status, http.StatusBadRequest)
		w := r.open()
		w.sees(".entry", "One of 2 versions")
		w.click(".entry"+gone+" button", "Remove")
		w.click("button", "Remove rule 1")
		w.until(`$$(".entry").length === 1`)
		same(t, "rules", r.rules(), left)
		w.close()
	}
}

func TestActingOnSeveralRules(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	r := newRig(t)
	r.seed(canon.Entry{Text: "Keep prices in cents", Tags: []string{"money"}}, canon.Entry{Text: "Name each button"})
	decode[any](r, r.post("add", fields{"kind": "rule", "text": "Round prices only once", "user": true}))
	w := r.open()
	w.fillIn(searchField, "prices")
	act := func(verb string) {
		w.until(`$$(".entry").length === 2 && $(".selection").hidden`)
		w.use("Select rule 1")
		w.click("button", "Select all 2")
		w.click(".selection button", verb)
	}
	act("Rescope")
	w.audit("a selection")
	w.replace("web/**")
	w.press(input.Enter)
	act("Tag")
	w.replace("billing")
	w.press(input.Enter)
	act("Pin")
	act("Remove")
	w.click("button", "Remove them")
	w.sees(".notice", "No rules match")
	same(t, "rules", r.rules(), "Name each button []")
	w.sees("#toast", "Removed")
	w.click("#toast button", "Undo")
	w.until(`$$(".entry").length === 2`)
	for ref, want := range map[string]string{"1": "[web/**] [money billing] true", "me:1": "[web/**] [billing] true", "2": "[] [] false"} {
		rule := r.storedRule(ref)
		same(t, "rule "+ref, fmt.Sprint(rule.Globs, rule.Tags, rule.Pinned), want)
	}

	before, own := r.rules(), r.storedRule("1")
	stale := r.post("remove", fields{"kind": "rule", "entries": []ops.Seen{{ID: own.ID, Revision: own.FullRevision()}, {ID: "me:1", Revision: "old"}}})
	same(t, "with one out of date", fmt.Sprint(stale.status, r.rules()), fmt.Sprint(http.StatusConflict, before))
}
