package judge

import (
	_ "embed" // for the audit
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"stet/internal/question"
)

//go:embed testdata/audit.js
var auditScript string

// audit checks what is on show, in both themes, on a desktop and on a phone.
func (w *window) audit(what string) {
	w.Helper()
	for _, width := range []int{390, 1280} {
		w.resize(width, 800)
		w.settled()
		if faults := w.eval(auditScript); faults != "" {
			w.Errorf("%s, %d wide:\n%s", what, width, faults)
		}
	}
}

// share is the percentage of the window that the visible parts of the variants' panes cover.
func (w *window) share() float64 {
	share, err := strconv.ParseFloat(w.eval(`$$(".pane").reduce((sum, pane) => {
		const p = pane.getBoundingClientRect(), s = $(".stage").getBoundingClientRect();
		return sum + p.width * Math.max(0, Math.min(p.bottom, s.bottom) - Math.max(p.top, s.top));
	}, 0) * 100 / (innerWidth * innerHeight)`), 64)
	w.must(err)
	return share
}

func TestEveryKindFillsTheWindowAndIsLegible(t *testing.T) {
	r := newDemoRig(t)
	var eight []string
	for i := range 8 {
		eight = append(eight, r.image(fmt.Sprint(i, ".png"), 640, 400, 20*i))
	}
	r.ask(question.Request{Question: strings.Repeat("A long question. ", 25), Notes: strings.Repeat("Long notes. ", 90), Images: eight})
	r.ask(question.Request{Question: "Tall?", Images: []string{r.image("t.png", 800, 9000, 0), r.image("u.png", 800, 6000, 0)}})
	w := r.open()
	for range 9 {
		question := fmt.Sprintf("%.40s", w.eval(`$("#heading").innerText`))
		w.audit(question)
		share := w.share()
		if t.Logf("%.1f%% for %s", share, question); share < 70 {
			t.Errorf("the variants have under 70%% of the window")
		}
		w.next()
	}

	w.decide("looks better")
	w.replace("looks better")
	w.sees(".remark", "This is a weak rule")
	w.audit("the reveal")
	w.click("button", "No rule")
	w.sees("#show-queue", "1 of 8")
	for _, key := range []input.Key{'q', '?'} {
		w.press(key)
		w.audit("the dialog on " + string(rune(key)))
		w.press(input.Escape)
	}
	w.press('r')
	w.until(`$(".entry")`)
	w.audit("the canon")
	w.click("button", "Verdicts")
	w.audit("past verdicts")

	w.eval(`$("#mark").style.color = "#999"`)
	same(t, "the audit sees grey on white", strings.Contains(w.eval(auditScript), "light contrast 2.85"), true)
}

func TestTabWalksTheVerdictBarWithFocusShown(t *testing.T) {
	r := newRig(t)
	r.askButton()
	w := r.open()
	var reached []string
	for range 5 {
		w.press(input.Tab)
		reached = append(reached, w.eval(`document.activeElement.ariaLabel ?? document.activeElement.firstChild.data`))
		same(t, "outline", w.eval(`getComputedStyle(document.activeElement).outlineStyle`), "solid")
	}
	same(t, "order", strings.Join(reached, ", "), "A, B, Neither, Reason, Decide")
}

func TestTheThemeFollowsTheSystemUntilSwitched(t *testing.T) {
	w := newRig(t).open()
	const paper = `getComputedStyle(document.body).backgroundColor`
	w.prefer("dark")
	same(t, "dark", w.eval(paper), "rgb(27, 27, 27)")
	w.press('t')
	w.reload()
	same(t, "switched", w.eval(paper), "rgb(255, 255, 255)")
	w.press('t')
	same(t, "switched back", w.eval(paper), "rgb(27, 27, 27)")
}
