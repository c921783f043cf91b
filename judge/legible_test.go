package judge

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"stet/canon"
	"stet/internal/question"
)

func TestOnAPhoneTheToastCoversNothingAndTheReasonHasRoom(t *testing.T) {
	r := newRig(t)
	r.askButton()
	r.ask(question.Request{Question: "Which heading?", Options: []string{"Tides", "Tide times"}})
	w := r.open(func(w *window) { w.resize(390, 800) })
	w.decide(reason)
	w.replace("Buttons name their action")
	w.press(input.Enter)
	w.sees("#heading", "Which heading")
	same(t, "covered", w.eval(`$$(".stage, #bar").some((e) => {
		const a = e.getBoundingClientRect(), b = $("#toast > div").getBoundingClientRect();
		return a.top < b.bottom - 1 && b.top < a.bottom - 1;
	})`), "false")
	w.press('3')
	same(t, "wide enough", w.eval(`$$(".own, .reason").map((field) => field.offsetWidth > 270)`), "true,true")
}

func pairOf(kind, a, b string) question.Request {
	return question.Request{Question: "Which?", Why: []string{"one", "two"}, Variants: []canon.Variant{
		{Blocks: []canon.Block{{Kind: kind, Text: a}}}, {Blocks: []canon.Block{{Kind: kind, Text: b}}},
	}}
}

func TestTabsAndSpacesLookDifferent(t *testing.T) {
	r := newRig(t)
	r.ask(pairOf("code", "if x {\n\ty()\n}", "if x {\n    y()\n}"))
	w := r.open()
	w.press('s')
	look := func() []byte {
		w.settled()
		line, err := w.page.Element(".pane:not(.behind) .line:nth-child(2)")
		r.must(err)
		shot, err := line.Screenshot("png", 0)
		r.must(err)
		return shot
	}
	tabs := look()
	w.press('s')
	same(t, "they look alike", bytes.Equal(tabs, look()), false)
	same(t, "the text", w.eval(`$(".line:nth-child(2)").textContent`), "\ty()")
}

func TestTransparentIconsShowInEitherTheme(t *testing.T) {
	r := newRig(t)
	ink := map[string]int{"black": 0, "white": 255}
	rows := [][2]string{{"black", "black"}, {"white", "white"}, {"black", "white"}}
	for i, row := range rows {
		var files []string
		for j, name := range row {
			svg := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="48" height="48"><circle cx="24" cy="24" r="%d" fill="%s"/></svg>`, 12+j, name)
			files = append(files, r.file(fmt.Sprint(i, j, ".svg"), svg))
		}
		r.ask(question.Request{Question: fmt.Sprint("Which icon ", i), Images: files})
	}
	w := r.open()
	for _, row := range rows {
		for _, theme := range []string{"light", "dark"} {
			w.prefer(theme)
			w.settled()
			shot, err := w.page.Screenshot(false, nil)
			r.must(err)
			screen, err := png.Decode(bytes.NewReader(shot))
			r.must(err)
			at := w.middle("img", "")
			ground := int(color.GrayModel.Convert(screen.At(int(at.X)-20, int(at.Y)-20)).(color.Gray).Y)
			for _, name := range row {
				if gap := ground - ink[name]; max(gap, -gap) < 100 {
					t.Errorf("%s of %v in the %s theme is on grey %d", name, row, theme, ground)
				}
			}
		}
		w.next()
	}
}

func TestTheDifferenceOfTwoDiffsIsThatOfTheirResults(t *testing.T) {
	r := newRig(t)
	r.ask(pairOf("diff", "@@ -3,2 +3,2 @@\n keep()\n-old()\n+first()", "@@ -3,2 +3,3 @@\n keep()\n-old()\n+second()\n+more()"))
	w := r.open()
	w.press('x')
	w.sees(".difference", "second()")
	same(t, "lines", w.eval(`$$(".difference .line:not(.hunk)").map((line) => line.textContent)`), "keep(),−first(),+second(),+more()")
}
