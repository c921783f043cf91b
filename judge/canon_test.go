package judge

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"

	"stet/canon"
	"stet/internal/ops"
)

func TestTendingTheCanon(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	decode[any](r, r.post("decide", fields{"id": id, "label": "A", "because": reason}))
	w := r.open()
	_, _, err := r.project().AddRule(t.Context(), "Keep prices in cents", nil, nil)
	r.must(err)
	_, _, err = r.project().AddNote(t.Context(), "The form posts twice on a slow link", []string{"web/forms"})
	r.must(err)
	w.sees(".finder", "Notes\n1")

	w.press('/')
	w.enter("cents")
	w.until(`$$(".entry").length === 1`)
	w.click("button", "Edit")
	w.replace("Keep prices in whole cents")
	w.press(input.Enter)
	w.sees(".entry h2", "whole cents")
	same(t, "rules", r.rules(), reason+" [web/**]\nKeep prices in whole cents []")

	// An edit made elsewhere meanwhile is not written over.
	w.click("button", "Edit")
	_, err = r.project().Edit(t.Context(), canon.Rule, "2", ops.Change{Text: new("Count money in cents")})
	r.must(err)
	w.replace("Keep prices in pence")
	w.press(input.Enter)
	w.sees(".remark", "now reads: Count money in cents")
	w.click("button", "Cancel")
	w.sees(".entry h2", "Count money")
	w.click("button", "Remove")
	w.click("button", "Remove rule 2")
	w.sees(".notice", "No rules match")
	same(t, "rules", r.rules(), reason+" [web/**]")

	w.press('/')
	w.replace("")
	w.click("button", "Notes")
	w.click("button", "Edit")
	w.replace("todo")
	w.sees(".remark .bad", "too short")
	w.click("button", "Cancel")
	w.click("button", "Remove")
	w.click("button", "Remove note 1")
	w.sees(".notice", "No notes yet")

	w.click("button", "Verdicts")
	w.sees(".entry", "the short verb")
	w.click(".entry button", "Undo")
	w.sees("#heading", "What should the button say?")
	same(t, "status", r.status(id), canon.Pending)
}

func TestStaleNotesAreMarkedAndLast(t *testing.T) {
	r := newRig(t)
	file := filepath.Join(r.project().Root(), "tax.go")
	r.must(os.WriteFile(file, []byte("func roundTax() {}\nfunc addTax() {}\n"), 0o600))
	for _, fact := range [][2]string{{"Tax is rounded once", "func roundTax("}, {"Tax is added last of all", "func addTax("}} {
		_, err := r.project().RecordNote(t.Context(), ops.NoteInput{Text: fact[0], Globs: []string{"tax.go"}, Anchor: fact[1]})
		r.must(err)
	}
	r.must(os.WriteFile(file, []byte("func roundTax() {}\n"), 0o600))
	w := r.open()
	w.click("button", "Notes")
	w.sees(".entry:first-child", "at tax.go:1")
	w.sees(".entry:last-child .warn", "Stale")
}

func TestAnEditMadeWhileThePageWaitsForTheLockIsKept(t *testing.T) {
	for route, body := range map[string]fields{"revise": {"text": "Prices are in euros"}, "remove": {}} {
		r := newRig(t)
		seen, _, err := r.project().AddRule(t.Context(), "Prices are in dollars", nil, nil)
		r.must(err)
		store, err := r.project().Store()
		r.must(err)
		body["kind"], body["id"], body["revision"] = "rule", seen.ID, seen.FullRevision()
		answered := make(chan answer, 1)
		r.must(store.Update(t.Context(), func(tx *canon.Tx) error {
			go func() { answered <- r.post(route, body) }()
			time.Sleep(200 * time.Millisecond) // for the request to reach the lock; it must be refused either way
			_, err := tx.Edit(canon.Rule, seen.ID, func(e *canon.Entry) { e.Text = "Prices are in cents" })
			return err
		}))
		if got := <-answered; got.status != http.StatusConflict || !strings.Contains(r.rules(), "cents") {
			t.Errorf("%s: got %v, and the rules are: %s", route, got, r.rules())
		}
	}
}
