package judge

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"stet/internal/question"
)

func TestALivePageGetsItsCookiesOnEitherHost(t *testing.T) {
	r := newRig(t)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		session, err := req.Cookie("session")
		if err != nil {
			w.Header().Set("X-Frame-Options", "DENY") // as a sign-in form does
			return
		}
		fmt.Fprintf(w, `<!doctype html><script>parent.postMessage(%q, "*")</script>`, session.Value)
	}))
	defer app.Close()
	named := strings.Replace(app.URL, "127.0.0.1", "localhost", 1)
	r.askButton()
	r.ask(question.Request{Question: "By name?", URLs: []string{named + "/one", named + "/two"}})
	r.ask(question.Request{Question: "By number?", URLs: []string{app.URL + "/one", app.URL + "/two"}})
	r.ask(question.Request{Question: "Mixed?", URLs: []string{app.URL, named}})
	w := r.open(func(w *window) {
		w.atStart(`addEventListener("message", ({data}) => window.heard = data)`)
		w.must(w.page.SetCookies([]*proto.NetworkCookieParam{
			{Name: "session", Value: "by-name", URL: named, SameSite: proto.NetworkCookieSameSiteStrict},
			{Name: "session", Value: "by-number", URL: app.URL, SameSite: proto.NetworkCookieSameSiteStrict},
		}))
	})
	defer func() { w.must(w.page.SetCookies(nil)) }()
	w.enter("aHalf a reason")
	w.press(input.Escape, ']')
	w.until(`window.heard === "by-name"`)
	w.until(`performance.getEntries().filter((e) => e.name.includes("again")).length`) // so the first probe has answered
	same(t, "frames left by the probe", w.eval(`$$("iframe").length`), "2")
	w.press('[')
	w.until(`$(".reason")?.value === "Half a reason"`)
	w.press(input.Escape, 'q')
	w.click("#queue button", "By number")
	w.until(`window.heard === "by-number"`)
	w.press(']')
	w.sees(".caveat", "no cookies")
}

func TestThePageIsNotSentToALocalhostThatAnotherProgramHolds(t *testing.T) {
	other, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("no IPv6, so localhost has one address:", err)
	}
	defer other.Close()
	r := newRig(t)
	named := strings.Replace(r.site(), "127.0.0.1", "localhost", 1)
	r.ask(question.Request{Question: "Which?", URLs: []string{named + "/one", named + "/two"}})
	same(t, "the site when it is free", r.first().Site, "localhost")
	r.serveAt(strings.Replace(other.Addr().String(), "[::1]", "127.0.0.1", 1))
	same(t, "the site when it is held", r.first().Site, "")
	same(t, "cookieless", r.first().Cookieless, true)
}

func TestALateFocusUnderThePointerDoesNotTakeTheKeys(t *testing.T) {
	r := newRig(t)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><input id=f><script>
			onmessage = () => { f.focus(); setTimeout(() => parent.postMessage("grabbed", "*"), 400) };
			parent.postMessage("ready", "*")</script>`)
	}))
	defer app.Close()
	r.ask(question.Request{Question: "Right?", URLs: []string{app.URL}})
	w := r.open(func(w *window) { w.atStart(`addEventListener("message", ({data}) => window.heard = data)`) })
	w.until(`window.heard === "ready"`)
	grab := func() {
		w.must(w.page.Mouse.MoveTo(w.middle("iframe", "")))
		w.eval(`(window.heard = "", $("iframe").contentWindow.postMessage("", "*"))`)
		w.until(`window.heard === "grabbed"`)
	}
	grab()
	w.enter("yShort")
	grab()
	w.enter(" labels")
	same(t, "the reason", w.eval(`$(".reason").value`), "Short labels")

	w.until(`!$("iframe").inert`)
	w.click("iframe", "")
	w.sees(".has-keys", "Has the keys")
}
