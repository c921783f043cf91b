package judge

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"

	"stet/canon"
	"stet/internal/question"
)

const reason = "Name the action on each button"

// decide picks B by keyboard, and waits for the reveal.
func (w *window) decide(because string) {
	w.Helper()
	w.until(`$(".verdict")`)
	w.press('b')
	w.replace(because)
	w.press(input.Enter)
	w.sees(".reveal", "You chose B")
}

func TestFromAskToAwaitByKeyboard(t *testing.T) {
	r := newRig(t)
	w := r.open()
	w.sees("#heading", "Nothing is waiting")
	id := r.askButton()
	told := r.await(id)
	w.sees("#heading", "What should the button say?")

	w.press('2')
	w.enter("buttons say what they keep")
	w.press(input.Enter)
	w.sees(".identities .picked", "the whole phrase")
	w.sees(".matches", "Matches 2 files")
	same(t, "while the rule is worded", r.status(id), canon.Pending)

	w.replace("B is better")
	w.sees(".remark", "weak rule")
	w.replace(reason)
	w.press(input.Tab)
	w.replace("web/forms/**")
	w.sees(".matches", "Matches 1 file: web/forms/save.ts")
	w.press(input.Enter)
	same(t, "outcome", told(), canon.Outcome{
		ID: id, Status: canon.Decided, Verdict: "B", Because: "buttons say what they keep", Rule: reason, Revealed: "A = the short verb, B = the whole phrase",
	})
	same(t, "rules", r.rules(), reason+" [web/forms/**]")
	w.sees(".entry", reason)

	w.undo()
	w.until(`$(".reason")?.value === "buttons say what they keep"`)
	same(t, "after an undo", r.status(id), canon.Pending)
	same(t, "rules after an undo", r.rules(), "")
}

func TestFromAskToAwaitByMouse(t *testing.T) {
	r := newRig(t)
	told := r.await(r.askButton())
	w := r.open()
	w.click("button", "Decide")
	w.sees(".verdict", "Pick first")
	w.click(".body", "Save")
	w.click("button", "Decide")
	w.sees(".verdict", "needs a reason")
	w.replace(reason)
	w.click("button", "Decide")
	w.click(".wording input", "")
	w.replace("*.ts")
	w.click(".matches button", "**/*.ts")
	w.sees(".matches", "Matches 2 files")
	w.click("button", "Keep rule")
	out := told()
	same(t, "outcome", out.Verdict+": "+out.Rule, "A: "+reason)
	same(t, "rules", r.rules(), reason+" [**/*.ts]")
}

func TestOtherVerdictsAndNoRule(t *testing.T) {
	r := newRig(t)
	w := r.open()
	for i, c := range []struct {
		options                []string
		key                    input.Key
		own, because, leave    string
		wantVerdict, wantsRule string
	}{
		{[]string{"Go", "Start"}, '3', "neither, too curt", reason, "No rule", "neither, too curt", ""},
		{[]string{"Go", "Start"}, 'a', "", "looks better", "", "A", ""}, // Enter keeps no weak rule
		{[]string{"Go"}, 'n', "", reason, "", "rejected", reason},
		{[]string{"Go"}, 'y', "", "fine", "", "A", ""},
	} {
		asked := fmt.Sprint("Question ", i)
		told := r.await(r.ask(question.Request{Question: asked, Options: c.options}))
		w.sees("#heading", asked)
		if w.press(c.key); c.own != "" {
			w.click(".own", "")
			w.replace(c.own)
			w.press(input.Enter)
		}
		w.replace(c.because)
		w.press(input.Enter)
		if w.until(`$(".reveal")`); c.leave != "" {
			w.click("button", c.leave)
		} else {
			w.press(input.Enter)
		}
		out := told()
		same(t, asked, out.Verdict+": "+out.Rule, c.wantVerdict+": "+c.wantsRule)
	}
	same(t, "rules", r.rules(), reason+" []")
}

func TestADraftOutlastsAReloadButNotItsTab(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	told := r.await(id)
	w := r.open()
	w.decide(reason)
	w.replace("Half a bett")
	w.reload()
	w.until(`$(".wording textarea")?.value === "Half a bett"`)
	time.Sleep(reloadGrace + 200*time.Millisecond)
	same(t, "after a reload", r.status(id), canon.Pending)

	w.close()
	same(t, "rule once the tab has closed", told().Rule, reason)
	r.eventually("no viewers", func() bool { return r.viewers.Load() == 0 })
}

func TestADraftIsReleasedWhenTheJudgeStops(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	w := r.open()
	w.decide(reason)
	same(t, "before", r.status(id), canon.Pending)
	r.stop()
	same(t, "after", r.status(id), canon.Decided)
	w.sees("#banner", "The judge has stopped")
}

func TestAnIdleDraftIsReleasedAndCanStillBeWorded(t *testing.T) {
	usual := typingGrace
	t.Cleanup(func() { typingGrace = usual })
	typingGrace = 200 * time.Millisecond
	r := newRig(t)
	told := r.await(r.askButton())
	w := r.open()
	w.decide(reason)
	same(t, "rule", told().Rule, reason)
	w.sees(".reveal", "The agent has gone on")
	w.replace("Use a verb on every button")
	w.press(input.Enter)
	w.sees("#toast", "Rule 1 stands")
	same(t, "rules", r.rules(), "Use a verb on every button [web/**]")
}

func TestAHalfTypedReasonSurvives(t *testing.T) {
	r := newRig(t)
	r.askButton()
	w := r.open()
	w.command('b')
	w.enter("half a th")
	r.ask(question.Request{Question: "Another?", Options: []string{"Yes", "No"}})
	w.sees("#show-queue", "1 of 2")
	w.enter("ou")
	w.reload()
	w.enter("ght")
	w.press(input.Escape)
	w.next()
	same(t, "the other question's reason", w.eval(`$(".reason").value`), "")
	w.next()
	w.next() // a kept reason does not catch the keys of someone passing by
	w.next()
	same(t, "pick and reason", w.eval(`[$(".choice[aria-pressed=true]").innerText, $(".reason").value]`), "B,half a thought")
}

func TestTwoTabsCannotBothDecide(t *testing.T) {
	r := newRig(t)
	told := r.await(r.askButton())
	first, second := r.open(), r.open()
	second.press('a')
	second.replace("Keep every label to one word")
	first.decide(reason)
	second.sees(".verdict", "decided or withdrawn somewhere else")
	second.press(input.Enter)
	second.sees(".verdict", "this verdict was not used")
	first.press(input.Enter)
	same(t, "verdict", told().Verdict, "B")
	same(t, "rules", r.rules(), reason+" [web/**]")
	second.press(input.Escape)
	second.sees("#heading", "Nothing is waiting")
}

func TestOneOfManyVerdictsAndUndosWins(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	race := func(route string, body fields) {
		statuses := make([]int, 4)
		var racing sync.WaitGroup
		for i := range statuses {
			racing.Go(func() { statuses[i] = r.post(route, body).status })
		}
		racing.Wait()
		slices.Sort(statuses)
		same(t, route, fmt.Sprint(statuses), "[200 409 409 409]")
	}
	handle := r.first().ID
	race("decide", fields{"id": handle, "label": "A", "because": reason})
	race("undo", fields{"id": handle, "decidedAt": decode[shownItem](r, r.get("item?id="+handle)).Ruling.DecidedAt})
	same(t, "status", r.status(id), canon.Pending)
}

func TestTabsOutOfSightLeaveConnectionsFree(t *testing.T) {
	r := newRig(t)
	hide := func(w *window) { w.atStart(`Object.defineProperty(document, "hidden", {value: true})`) }
	first := r.open(hide)
	r.eventually("one stream", func() bool { return r.viewers.Load() == 1 })
	second, inSight := r.open(hide), r.open()
	r.askButton()
	inSight.sees("#heading", "button")
	same(t, "streams", r.viewers.Load(), 2)
	first.close()
	second.sees("#heading", "button")
}

func TestADamagedItemIsListedAndCanBeDiscarded(t *testing.T) {
	r := newRig(t)
	r.askButton()
	w := r.open()
	r.write(filepath.Join(r.itemDir("torn"), "item.json"), "{")
	w.sees("#show-queue", "1 damaged")
	w.press('q')
	w.sees(".damaged", "torn")
	w.click(".damaged button", "Discard")
	w.until(`!$(".damaged") && $("#show-queue").innerText === "1 of 1"`)
}

func TestAScriptDecidesByTheHandleThatStatusShows(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	same(t, "the reply", r.post("decide", fields{"id": canon.Handle(id), "label": "A", "because": "Short labels scan faster"}).status, 200)
	same(t, "the question", r.status(id), canon.Decided)
}
