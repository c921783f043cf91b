package judge

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"stet/internal/question"
)

const inSight = `$(".pane:not(.behind)")`

func TestComparingImages(t *testing.T) {
	r := newRig(t)
	r.ask(question.Request{Question: "Which?", Images: []string{r.image("a.png", 400, 200, 0), r.image("b.png", 400, 200, 100)}})
	w := r.open()
	w.settled()
	w.enter("++++")
	w.until(`$$("img").every((i) => i.width === 2025)`)
	from, before := w.middle(".body", ""), w.eval(`$(".body").scrollLeft + 100`)
	r.must(w.page.Mouse.MoveTo(from))
	r.must(w.page.Mouse.Down(proto.InputMouseButtonLeft, 1))
	r.must(w.page.Mouse.MoveTo(proto.Point{X: from.X - 100, Y: from.Y}))
	r.must(w.page.Mouse.Up(proto.InputMouseButtonLeft, 1))
	w.until(`$$(".body").every((b) => b.scrollLeft === ` + before + `)`)

	place := func(label string) string {
		w.press('s')
		w.settled()
		same(t, "shown", w.eval(`$$(".pane:not(.behind) .letter").map((l) => l.innerText)`), label)
		return w.eval(`JSON.stringify(` + inSight + `.querySelector("img").getBoundingClientRect())`)
	}
	same(t, "where a flip puts the image", place("A"), place("B"))

	w.press('0', 'x')
	w.sees(".difference", "1.0% of pixels differ") // two squares of 400 in 80,000
	w.press(input.Escape)
	w.until(`!$(".behind, .difference")`)
}

func TestComparingLongCode(t *testing.T) {
	r := newRig(t)
	half := strings.Repeat("const cents = 100; // whole\n", 1000)
	r.ask(question.Request{Question: "Which?", Code: []string{r.file("a.ts", half+"old()\n"+half), r.file("b.ts", half+"fresh()\n"+half)}})
	w := r.open()
	same(t, "lines", w.eval(`$$(".line").length`), "4002")
	same(t, "highlighted", w.eval(`[$(".keyword").innerText, $(".comment").innerText]`), "const,// whole")
	w.press(input.PageDown)
	w.until(`$$(".body").every((b) => b.scrollTop > 300)`)
	w.press('x')
	w.sees(".difference .del", "old()")
	w.sees(`.difference .add[data-n="1001"]`, "fresh()")
}

func TestAudioKeepsItsPlaceWhenFlipped(t *testing.T) {
	w := newDemoRig(t).open()
	w.press('q')
	w.click("#queue button", "Which sound")
	w.until(`$$("audio").filter((a) => a.readyState > 1).length === 2`)
	w.eval(`$$("audio").map((a) => a.playbackRate = 0.1)`) // so that a slow machine does not reach the end
	w.eval(`$("audio").currentTime = 1`)
	w.press('s', input.Space)
	w.until(`!$("audio").paused`)
	w.press('s')
	same(t, "paused", w.eval(`$$("audio").map((a) => a.paused)`), "true,false")
	same(t, "place kept", w.eval(`$$("audio")[1].currentTime >= 0.99`), "true")
}

func TestWhatCannotBeShownSaysSo(t *testing.T) {
	r := newRig(t)
	site, dead := r.site(), httptest.NewServer(nil)
	dead.Close()
	r.ask(question.Request{Question: "Which page?", URLs: []string{site, site + "/deny", dead.URL, site + "/gone"}})
	id := r.ask(question.Request{Question: "Which image?", Images: []string{r.file("torn.png", "not a PNG"), r.image("lost.png", 40, 40, 0)}})
	r.must(os.Remove(filepath.Join(r.itemDir(id), "B-2.png")))

	w := r.open(func(w *window) { w.atStart(`addEventListener("message", ({data}) => window.heard = data)`) })
	w.until(`window.heard === "live"`) // with no referrer, which would hold the token
	w.sees(".pane:nth-child(2)", "refuses to be framed")
	w.sees(".pane:nth-child(3)", "Nothing answers")
	w.sees(".pane:nth-child(3) button", "Try again")
	w.sees(".pane:nth-child(4)", "HTTP 404")
	same(t, "Open alone", r.request("GET", w.eval(`$(".pane:nth-child(2) a").pathname`), "").header.Get("Location"), site+"/deny")
	w.next()
	w.sees(".pane:nth-child(1)", "Its file is damaged")
	w.sees(".pane:nth-child(2)", "not in the question's folder")
}
