package judge

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"stet/canon"
	"stet/internal/question"
)

// network lets a test count the page's requests under way, and fail those to one route.
func network(w *window) {
	w.atStart(`{
		const send = fetch;
		Object.assign(window, {underWay: 0, failing: "", deaf: false});
		window.fetch = async (url, init) => {
			const fails = failing && String(url).startsWith("/api/" + failing);
			if (fails && !deaf) throw new TypeError("not sent");
			underWay++;
			try {
				const reply = await send(url, init);
				await reply.clone().arrayBuffer();
				if (fails) throw new TypeError("no reply");
				return reply;
			} finally {
				setTimeout(() => underWay--, 5);
			}
		};
	}`)
}

// quiet waits until a window with [network] has had every answer.
func (w *window) quiet() {
	w.Helper()
	w.until(`await new Promise((done) => setTimeout(() => done(underWay === 0), 10))`)
}

// doubleClick lets the page finish with the first click before the second lands on the same spot.
func (w *window) doubleClick(at proto.Point) {
	w.Helper()
	w.must(w.page.Mouse.MoveTo(at))
	for count := 1; count <= 2; count++ {
		w.must(w.page.Mouse.Click(proto.InputMouseButtonLeft, count))
		w.quiet()
	}
}

// doubleEnter is like doubleClick. Both presses carry one time, since a busy machine could part them by more than a hand does.
func (w *window) doubleEnter() {
	w.Helper()
	down := input.Enter.Encode(proto.InputDispatchKeyEventTypeKeyDown, 0)
	down.Timestamp = proto.TimeSinceEpoch(time.Now().UnixMilli()) / 1000
	for range 2 {
		w.must(down.Call(w.page))
		w.must(input.Enter.Encode(proto.InputDispatchKeyEventTypeKeyUp, 0).Call(w.page))
		w.quiet()
	}
}

func (r *rig) askAnother(text string) string {
	return r.ask(question.Request{Question: text, Options: []string{"Go", "Start"}})
}

// keep gives the question on show a verdict and keeps its rule.
func (w *window) keep(rule string) {
	w.Helper()
	w.decide(rule)
	w.click("button", "Keep rule")
	w.until(`!$(".reveal")`)
}

func TestTypingGoesToTheReasonOrTheSearch(t *testing.T) {
	r := newRig(t)
	r.askButton()
	r.askAnother("Which verb?")
	w := r.open(network)
	w.keep(reason)
	for _, words := range []string{"use plain words", "short is good", "the verb", "it is plain", "quite so"} {
		w.enter(words)
		same(t, "the reason", w.eval(`$(".reason").value`), words)
		w.eval(`$(".reason").value = ""`)
		w.press(input.Escape)
	}
	same(t, "the theme", w.eval(`document.documentElement.dataset.theme`), "")
	r.must(w.page.KeyActions().Press(input.AltLeft).Type('u').Do())
	w.click("#show-canon", "")
	w.sees(".entry", reason)
	w.enter("unusual")
	same(t, "the search", w.eval(`$("[type=search]").value`), "unusual")
	w.quiet()
	same(t, "rules", r.rules(), reason+" [web/**]")
}

// fluently types with no time between the keys, since a busy machine could part them by more than a hand does.
func (w *window) fluently(text string) {
	w.Helper()
	now := proto.TimeSinceEpoch(time.Now().UnixMilli()) / 1000
	for _, key := range text {
		down := input.Key(key).Encode(proto.InputDispatchKeyEventTypeKeyDown, 0)
		down.Timestamp = now
		w.must(down.Call(w.page))
	}
}

func TestAWordKeepsItsFirstLetters(t *testing.T) {
	r := newRig(t)
	r.askButton()
	r.propose("Errors name their cause")
	w := r.open()
	each := func(field, rest, want string, phrases ...string) {
		for _, words := range phrases {
			w.fluently(words)
			same(t, "the field", w.eval(field+`.value`), words)
			same(t, "after "+words, w.eval(rest), want)
			w.eval(field + `.value = ""`)
			w.press(input.Escape)
		}
	}
	each(`$(".reason")`, `$$(".picked").length + document.documentElement.dataset.theme`, "0", "both are curt", "a verb", "Because", "tables", "sad", "rather plain", "it's so")
	w.fluently("bShort")
	same(t, "a capital after a pick", w.eval(`[$(".choice[aria-pressed=true]").innerText, $(".reason").value]`), "B,Short")
	w.press(input.Escape, ']')
	w.sees("#heading", "Make this a rule?")
	each(`$(".reason")`, `$("textarea").value`, "Errors name their cause", "never so", "errors vary", "really not")
	w.press('r')
	w.sees("#heading", "The canon")
	w.fluently("rules")
	time.Sleep(secondThought)
	same(t, "the search", w.eval(`$("[type=search]")?.value`), "rules")
}

func TestKeepRuleStaysUnderTheFinger(t *testing.T) {
	r := newRig(t)
	r.askButton()
	w := r.open(phone)
	w.decide(reason)
	w.sees(".trial", "write a check")
	at := w.middle("button", "Keep rule")
	w.eval(`$$(".trial, .matches").forEach((advice) => advice.replaceChildren())`)
	same(t, "its place before the advice comes", w.middle("button", "Keep rule"), at)
}

func TestUndoTakesBackAnAddedRuleAndNothingOlder(t *testing.T) {
	r := newRig(t)
	r.askButton()
	agent := r.project()
	agent.ForAgent = true
	_, _, err := agent.AddNote(t.Context(), "Dates are stored in local time", []string{"web/**"})
	r.must(err)
	w := r.open(network)
	w.keep(reason)
	w.click("button", "To review")
	w.use("Make a rule note 1")
	w.replace("Store dates in UTC")
	w.reach("button", "Add rule")
	w.sees(".notice", "Nothing to review")
	w.undo()
	w.sees(".entry", "Dates are stored in local time")
	same(t, "rules", r.rules(), reason+" [web/**]")
	w.use("Keep note 1")
	w.sees(".notice", "Nothing to review")
	w.undo()
	w.sees("#toast", "cannot be undone")
}

func TestAWordDoesNotAcceptAProposal(t *testing.T) {
	r := newRig(t)
	r.propose("Errors name their cause")
	w := r.open(network)
	w.enter("you know")
	w.quiet()
	same(t, "rules", r.rules(), "")
	same(t, "the reason", w.eval(`$(".reason").value`), "you know")
}

func TestTypingAfterNeitherIsTheReason(t *testing.T) {
	r := newRig(t)
	r.askButton()
	w := r.open()
	w.enter("3both are curt")
	same(t, "verdict and reason", w.eval(`[$(".own").value, $(".reason").value]`), "neither,both are curt")
}

func TestEnterTwiceStopsAtTheReveal(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	w := r.open(network)
	w.press('b')
	w.replace(reason)
	w.doubleEnter()
	w.sees(".reveal", "You chose B")
	same(t, "after two", r.status(id), canon.Pending)
	time.Sleep(secondThought)
	w.press(input.Enter)
	w.sees("#toast", "Rule 1 stands")
}

func TestADoubleClickAnswersOneItem(t *testing.T) {
	for _, verb := range []string{"Accept", "Reject"} {
		r := newRig(t)
		first, second := r.propose("Errors name their cause"), r.propose("Never abbreviate a name")
		w := r.open(network)
		w.sees(".matches", "Matches")
		w.quiet()
		w.doubleClick(w.middle("button", verb))
		same(t, verb, fmt.Sprint(r.status(first), " ", r.status(second)), "decided pending")
	}
}

func TestADoubleClickDiscardsOneItem(t *testing.T) {
	r := newRig(t)
	r.askButton()
	for _, id := range []string{"torn-1", "torn-2"} {
		r.write(filepath.Join(r.itemDir(id), "item.json"), "{")
	}
	w := r.open(network)
	w.press('q')
	w.click(".damaged button", "Discard")
	w.until(`$$(".damaged").length === 1`)
	r.must(w.page.Mouse.MoveTo(w.middle(".damaged button", "Discard")))
	r.must(w.page.Mouse.Click(proto.InputMouseButtonLeft, 2))
	w.quiet()
	same(t, "damaged items", len(decode[state](r, r.get("state")).Broken), 1)
}

func TestAFailedUndoIsTriedAgain(t *testing.T) {
	r := newRig(t)
	r.askButton()
	second := r.askAnother("Which verb?")
	w := r.open(network)
	w.keep(reason)
	w.keep("Start each label with a verb")
	w.eval(`failing = "undo"`)
	w.undo()
	w.until(`!$("#toast").innerText.includes("stands")`)
	w.eval(`failing = ""`)
	time.Sleep(secondThought)
	w.undo()
	w.sees("#heading", "Which verb?")
	same(t, "the latest", r.status(second), canon.Pending)
	same(t, "rules", r.rules(), reason+" [web/**]")
}

func TestADoubleClickStopsAtRemovesConfirmation(t *testing.T) {
	r := newRig(t)
	_, _, err := r.project().AddRule(t.Context(), reason, nil, nil)
	r.must(err)
	w := r.open(network)
	w.click(".entry button", "Remove")
	r.must(w.page.Mouse.MoveTo(w.middle(".entry button", "Remove rule 1")))
	r.must(w.page.Mouse.Click(proto.InputMouseButtonLeft, 2))
	w.quiet()
	same(t, "rules", r.rules(), reason+" []")
}

func TestADoubleClickOnKeepRuleDecidesNothing(t *testing.T) {
	r := newRig(t)
	r.askButton()
	next := r.askAnother("Which verb?")
	w := r.open(network)
	w.next()
	w.enter("aHalf a thought")
	w.press(input.Escape)
	w.next()
	w.keep(reason)
	r.must(w.page.Mouse.MoveTo(w.middle("button", "Decide")))
	r.must(w.page.Mouse.Click(proto.InputMouseButtonLeft, 2))
	w.quiet()
	same(t, "the next question", w.eval(`$(".reason")?.value`), "Half a thought")
	same(t, "its status", r.status(next), canon.Pending)
}

func phone(w *window) {
	w.must(w.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 390, Height: 800, DeviceScaleFactor: 1, Mobile: true}))
	w.must(proto.EmulationSetTouchEmulationEnabled{Enabled: true}.Call(w.page))
}

func TestADoubleTapAnswersOneItem(t *testing.T) {
	r := newRig(t)
	first, second := r.propose("Errors name their cause"), r.propose("Never abbreviate a name")
	w := r.open(network, phone)
	at := w.middle("button", "Reject")
	// The taps carry their own times, since a busy machine could part them by more than a hand does.
	start := proto.TimeSinceEpoch(time.Now().UnixMilli()) / 1000
	for _, when := range []proto.TimeSinceEpoch{start, start + 0.15} {
		r.must(proto.InputDispatchTouchEvent{Type: "touchStart", TouchPoints: []*proto.InputTouchPoint{{X: at.X, Y: at.Y}}, Timestamp: when}.Call(w.page))
		r.must(proto.InputDispatchTouchEvent{Type: "touchEnd", TouchPoints: []*proto.InputTouchPoint{}, Timestamp: when + 0.03}.Call(w.page))
		w.until(`$("textarea")?.value !== "Errors name their cause"`)
		w.quiet()
	}
	same(t, "the two", fmt.Sprint(r.status(first), " ", r.status(second)), "decided pending")
}

func TestFromAskToAwaitByTouch(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	told := r.await(id)
	w := r.open(phone)
	tap := func(selector, text string) {
		time.Sleep(secondThought)
		at := w.middle(selector, text)
		w.must(w.page.Touch.Tap(at.X, at.Y))
	}
	tap(".body", "Keep changes")
	w.until(`document.activeElement.matches(".reason")`)
	w.replace(reason)
	tap("button", "Decide")
	w.sees(".reveal", "You chose B")
	w.sees(".matches", "Matches 2 files")
	same(t, "while the rule is worded", r.status(id), canon.Pending)
	tap("button", "Keep rule")
	same(t, "the rule", told().Rule, reason)
}
