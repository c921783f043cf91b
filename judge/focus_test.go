package judge

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"stet/canon"
	"stet/internal/question"
)

func TestAFrameGetsTheKeysOnlyWhenInvited(t *testing.T) {
	r := newRig(t)
	grabbed := make(chan bool, 2)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/grabbed" {
			grabbed <- true
		}
		_, _ = io.WriteString(w, `<!doctype html><input id=f><script>setTimeout(() => { f.focus(); fetch("/grabbed") }, 100)</script>`)
	}))
	defer site.Close()
	r.ask(question.Request{Question: "Which form?", URLs: []string{site.URL + "/one", site.URL + "/two"}})
	w := r.open()
	r.eventually("both pages take the focus", func() bool { return len(grabbed) == 2 })
	w.until(`document.activeElement.matches(".stage")`)
	w.enter("aShort labels")
	same(t, "the reason", w.eval(`$(".reason").value`), "Short labels")

	w.click("button", "Interact")
	w.sees(".has-keys", "Has the keys")
	w.click(".reason", "")
	w.until(`$$(".has-keys").every((hint) => !hint.textContent)`)
	w.click(".body.url", "") // the frame fills it, but takes no click until it has the keys
	w.sees(".has-keys", "Has the keys")
}

func TestUndoKeepsTheWording(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	w := r.open()
	w.enter("a" + reason)
	w.press(input.Enter)
	w.sees(".reveal", "You chose A")
	w.press(input.Escape)
	w.undo()
	w.until(`$(".reason")`)
	same(t, "status", r.status(id), canon.Pending)

	w.press(input.Enter)
	w.sees(".reveal", "You chose A")
	w.replace("Buttons use one verb, never a phrase")
	w.press(input.Tab)
	w.replace("docs/**")
	w.press(input.Enter)
	w.sees("#toast", "stands")
	w.sees("#heading", "Nothing is waiting")
	w.undo()
	w.until(`$(".reason")`)
	w.press(input.Enter)
	w.sees(".reveal", "You chose A")
	same(t, "the wording", w.eval(`$(".wording textarea").value + " " + $(".wording input").value`), "Buttons use one verb, never a phrase docs/**")
}

func TestAViewThatNamesAFileIsHidden(t *testing.T) {
	r := newRig(t)
	variant := func(label, view string) canon.Variant {
		return canon.Variant{Label: label, Blocks: []canon.Block{{Kind: "text", View: view, Text: "of " + label}}}
	}
	r.ask(question.Request{
		Question: "Which header?", Map: map[string]string{"A": "first", "B": "second"},
		Variants: []canon.Variant{variant("A", "Header.old.tsx"), variant("B", "src/Header")},
	})
	if body := r.get("item?id=" + r.first().ID).body; strings.Contains(body, "Header") || !strings.Contains(body, "of A") {
		t.Error(body)
	}
}
