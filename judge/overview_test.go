package judge

import (
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/session"
)

func (w *window) lists(texts string) {
	w.Helper()
	w.until(`$$(".entry h2").map((e) => e.innerText).join() === "` + texts + `"`)
}

func (r *rig) logUses(uses ...session.Use) {
	store, err := r.project().Store()
	r.must(err)
	r.must(session.LogUses(store.StateDir(), uses))
}

func TestSearchFindsWhatGovernsAPathAndATag(t *testing.T) {
	r := newRig(t)
	r.seed(
		canon.Entry{Text: "Forms", Globs: []string{"web/forms/*.tsx"}},
		canon.Entry{Text: "Web", Globs: []string{"web/**"}, Tags: []string{"method"}},
		canon.Entry{Text: "Not forms", Globs: []string{"web/**", "!web/forms/**"}},
		canon.Entry{Text: "One method for console.log", Globs: []string{"api/**"}},
		canon.Entry{Text: "Everywhere"})
	w := r.open()
	w.fillIn(searchField, "web/forms/login.tsx")
	w.lists("Forms,Web,Everywhere")
	w.sees(".lead", "3 rules apply to web/forms/login.tsx")
	w.replace("#method")
	w.lists("Web")
	w.replace("console.log")
	w.lists("One method for console.log")
	w.replace("web/forms/login.tsx #method")
	w.lists("Web")
}

func TestTheEvidence(t *testing.T) {
	r := newRig(t)
	rules := r.seed(canon.Entry{Text: "Busy"}, canon.Entry{Text: "Idle"}, canon.Entry{Text: "Long ago"})
	now := time.Now()
	r.logUses(
		session.Use{At: now.AddDate(0, 0, -50), Effect: session.Held, ID: rules[2].ID, Count: 1},
		session.Use{At: now.AddDate(0, 0, -2), Effect: session.Started, Count: 1, Tokens: 100},
		session.Use{At: now.AddDate(0, 0, -2), Effect: session.Delivered, ID: rules[0].ID, Count: 4, Tokens: 40},
		session.Use{At: now, Effect: session.Delivered, ID: rules[0].ID, Count: 2, Tokens: 20},
		session.Use{At: now, Effect: session.Stopped, ID: rules[0].ID, Count: 1, Detail: "web/a.ts", What: "<b>debugger</b>"},
		session.Use{At: now, Effect: session.SaidAgain, ID: rules[0].ID, Count: 1})
	w := r.open()
	w.click("button", "Evidence")
	w.lists("Busy")
	w.sees(".entry", "6 delivered")
	w.sees(".entry", "in web/a.ts\n<b>debugger</b>")
	w.sees(".tokens", "160")
	w.sees(".usage", "counts, not proof")
	same(t, "the bars", w.eval(`$$(".entry .delivered rect").map((bar) => Math.floor(bar.getAttribute("x")) + ":" + bar.getAttribute("height"))`), "27:20,29:10")
	w.audit("the evidence")
	w.click("button", "Never fired")
	w.lists("Long ago,Idle")
	w.click("button", "90 days")
	w.lists("Idle")
	w.click("button", "Said again")
	w.lists("Busy")
}

func TestReviewingNotes(t *testing.T) {
	r := newRig(t)
	agent := r.project()
	agent.ForAgent, agent.Client = true, "codex"
	for _, text := range []string{"The form posts twice on a slow link", "Saving needs the session cookie", "Dates are stored in local time"} {
		_, err := agent.RecordNote(t.Context(), ops.NoteInput{Text: text, Globs: []string{"web/**"}})
		r.must(err)
	}
	w := r.open()
	w.click("button", "To review")
	w.sees(".entry", time.Now().Format(time.DateOnly)+"\nby codex")
	w.audit("notes to review")
	w.use("Keep note 1")
	w.until(`$$(".entry").length === 2`)
	w.use("Remove note 2")
	w.click("button", "Remove note 2")
	w.until(`$$(".entry").length === 1`)
	w.use("Make a rule note 3")
	w.replace("Store dates in UTC")
	w.reach("button", "Add rule")
	w.sees(".notice", "Nothing to review")
	same(t, "rules", r.rules(), "Store dates in UTC [web/**]")
	w.click("button", "Notes")
	w.lists("The form posts twice on a slow link")
	same(t, "keeping what was not seen", r.post("keep", fields{"entries": []ops.Seen{{ID: "1", Revision: "old"}}}).status, http.StatusConflict)

	file := filepath.Join(r.dir, "web/tax.ts")
	r.write(file, "function roundTax() {}\n")
	_, err := r.project().RecordNote(t.Context(), ops.NoteInput{Text: "Tax is rounded only once", Globs: []string{"web/**"}, Anchor: "function roundTax("})
	r.must(err)
	r.write(file, "")
	w.reload()
	w.click("button", "To review")
	w.sees(".entry", "Stale")
	w.click("button", "Keep all 1")
	w.sees(".notice", "Nothing to review")
}

func TestTheFirstRunSaysWhatToDoNext(t *testing.T) {
	r := newRig(t)
	r.write(filepath.Join(r.dir, "CLAUDE.md"), "# Web\n\n- In `web/`, name each button.\n")
	r.write(filepath.Join(r.dir, ".claude/settings.json"), "{}")
	_, _, err := r.project().AddRule(t.Context(), "Keep prices in cents", nil, nil)
	r.must(err)
	_, err = r.project().RemoveAll(t.Context(), canon.Rule, []string{"1"})
	r.must(err)
	same(t, "stet's own block", r.has(filepath.Join(r.dir, "AGENTS.md"), "stet"), true)
	w := r.open()
	w.sees(".welcome", "No client is wired yet")
	w.sees(".welcome", "Wire it with stet claude")
	w.sees(".welcome", "Found CLAUDE.md. Nothing")
	w.audit("the first run")
	w.reach("button", "Review an import")
	w.sees("#heading", "Import")
}
