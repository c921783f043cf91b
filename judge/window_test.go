package judge

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"stet/internal/browser"
	"stet/internal/browser/browsertest"
	"stet/internal/testing/scratch"
)

// One browser serves every test, since starting it costs more than most of them.
var (
	running *browser.Browser
	launch  = sync.OnceValue(func() (err error) {
		running, err = browser.Launch(context.Background())
		return err
	})
)

func TestMain(m *testing.M) {
	code := scratch.Run(m)
	if running != nil {
		_ = running.Close()
	}
	os.Exit(code)
}

// A window is a tab that shows a rig's judge. An uncaught error in it fails the test.
type window struct {
	*rig
	page  *rod.Page
	close func()
	last  input.Key // that was pressed
}

// open shows the judge at 1280x800, after any setting up.
func (r *rig) open(setUp ...func(*window)) *window {
	r.Helper()
	browsertest.Need(r)
	r.must(launch())
	page, err := running.NoDefaultDevice().Page(proto.TargetCreateTarget{NewWindow: true})
	r.must(err)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), 4*patience)
	w := &window{rig: r, page: page.Context(ctx)}
	var listening sync.WaitGroup
	listening.Go(w.page.EachEvent(func(e *proto.RuntimeExceptionThrown) {
		r.Errorf("uncaught in the page: %s %s", e.ExceptionDetails.Text, e.ExceptionDetails.Exception.Description)
	}))
	w.close = sync.OnceFunc(func() {
		_ = w.page.Close()
		cancel()
		listening.Wait()
	})
	r.Cleanup(w.close)
	w.resize(1280, 800)
	r.must(proto.EmulationSetFocusEmulationEnabled{Enabled: true}.Call(w.page))
	for _, f := range setUp {
		f(w)
	}
	r.must(w.page.Navigate(r.origin + "/?token=" + r.token))
	w.until(`document.querySelector("#main > div")`)
	return w
}

func (w *window) resize(width, height int) {
	w.must(w.page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1}))
}

func (w *window) prefer(scheme string) {
	w.must(proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(w.page))
}

func (w *window) reload() {
	w.eval(`window.stale = true`)
	w.must(proto.PageReload{}.Call(w.page))
	w.until(`!window.stale && document.querySelector("#main > div")`)
}

// In an expression, $ is the first element that a selector finds, and $$ all of them.
func (w *window) try(expression string) (string, error) {
	const prelude = `const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];`
	result, err := proto.RuntimeEvaluate{Expression: "(async () => {" + prelude + "return String(await (" + expression + "))})()", AwaitPromise: true}.Call(w.page)
	if err != nil {
		return "", err
	} else if result.ExceptionDetails != nil {
		return "", fmt.Errorf("%s: %s", expression, result.ExceptionDetails.Exception.Description)
	}
	return result.Result.Value.Str(), nil
}

func (w *window) eval(expression string) string {
	w.Helper()
	value, err := w.try(expression)
	w.must(err)
	return value
}

// until waits for an expression to be true.
func (w *window) until(expression string) {
	w.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(15 * time.Millisecond) {
		value, err := w.try("Boolean(" + expression + ")")
		if value == "true" {
			return
		} else if time.Now().After(deadline) {
			w.Fatalf("never true: %s (%v)\nthe page reads:\n%.1500s", expression, err, w.eval(`document.body.innerText`))
		}
	}
}

// sees waits for text to be visible in an element.
func (w *window) sees(selector, text string) {
	w.Helper()
	w.until(fmt.Sprintf(`$$(%q).some((e) => e.checkVisibility({visibilityProperty: true}) && e.innerText.includes(%q))`, selector, text))
}

// settled waits until images have loaded and what follows from that is painted.
func (w *window) settled() {
	w.Helper()
	w.until(`$$("img").every((i) => i.complete) && $$(".wave").every((wave) => wave.children.length)`)
	w.eval(`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))`)
}

// secondThought is long enough for the page to take a second press as meant.
const secondThought = 450 * time.Millisecond

// press presses each key on purpose, so it pauses between two Enters.
func (w *window) press(keys ...input.Key) {
	w.Helper()
	for _, key := range keys {
		if key == input.Enter && w.last == key {
			time.Sleep(secondThought)
		}
		w.last = key
		w.must(w.page.Keyboard.Type(key))
	}
}

// command presses a letter, and pauses so that the page does not take it for the start of a word.
func (w *window) command(key input.Key) {
	w.Helper()
	w.press(key)
	time.Sleep(secondThought)
}

// undo presses Ctrl+Z.
func (w *window) undo() {
	w.Helper()
	w.must(w.page.KeyActions().Press(input.ControlLeft).Type('z').Do())
}

// enter types text, a key at a time.
func (w *window) enter(text string) {
	w.Helper()
	for _, key := range text {
		w.press(input.Key(key))
	}
}

// replace types over all that the focused field holds.
func (w *window) replace(text string) {
	w.Helper()
	w.eval(`document.activeElement.select()`)
	w.must(w.page.InsertText(text))
	w.last = 0
}

// click puts the mouse on the first visible element whose text starts as given, and clicks whatever is there.
func (w *window) click(selector, text string) {
	w.Helper()
	// A late reply can move the control after it was found. A person would aim again.
	for range 5 {
		w.must(w.page.Mouse.MoveTo(w.middle(selector, text)))
		w.eval(fmt.Sprintf(catchMiss, finder(selector, text)))
		w.must(w.page.Mouse.Click(proto.InputMouseButtonLeft, 1))
		if missed, _ := w.try(`window.aim?.end()`); missed != "true" { // the click may have left the page
			return
		}
	}
	w.Fatalf("five clicks missed %s %q", selector, text)
}

// catchMiss keeps a press from the page if it lands beside the control.
const catchMiss = `void (() => {
	const control = %s, stop = new AbortController();
	let missed = false;
	for (const type of ["mousedown", "mouseup", "click"]) addEventListener(type, (event) => {
		const aimed = type === "mousedown" || type === "mouseup" && control?.isConnected;
		if (aimed && !control?.contains(event.target)) missed = true;
		if (missed) { event.preventDefault(); event.stopImmediatePropagation(); }
	}, {capture: true, signal: stop.signal});
	window.aim = {end() { stop.abort(); return missed; }};
})()`

// finder returns an expression for the first visible element of a selector whose text starts so.
func finder(selector, text string) string {
	return fmt.Sprintf(`$$(%q).find((e) => e.checkVisibility({visibilityProperty: true}) && e.innerText.startsWith(%q))`, selector, text)
}

func (w *window) middle(selector, text string) (at proto.Point) {
	w.Helper()
	find := finder(selector, text)
	w.until(find)
	_, err := fmt.Fscan(strings.NewReader(w.eval(`(({x, y, width, height}) => (x + width / 2) + " " + (y + height / 2))(`+find+`.getBoundingClientRect())`)), &at.X, &at.Y)
	w.must(err)
	return at
}

// next goes to the next question.
func (w *window) next() {
	w.Helper()
	w.eval(`$(".stage").dataset.old = true`)
	w.press(']')
	w.until(`$(".stage:not([data-old])")`)
	w.settled()
}

// atStart runs a script before each document's own.
func (w *window) atStart(script string) {
	_, err := w.page.EvalOnNewDocument(script)
	w.must(err)
}
