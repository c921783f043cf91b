package judge

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"stet/internal/question"
)

// serveAt starts a judge at an address, in place of the rig's.
func (r *rig) serveAt(address string) {
	r.stop()
	ln, err := net.Listen("tcp", address)
	r.must(err)
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	ready, done := make(chan string, 1), make(chan error, 1)
	go func() { done <- Serve(ctx, ln, Options{Dir: r.dir, Ready: func(url string) { ready <- url }}) }()
	r.origin, r.token, _ = strings.Cut(<-ready, "/?token=")
	r.stop = sync.OnceFunc(func() {
		cancel()
		r.must(<-done)
	})
	r.Cleanup(r.stop)
}

func TestAHungJudgeIsReportedAndTheVerdictGoesThroughLater(t *testing.T) {
	r := newRig(t)
	r.askButton()
	var hang sync.RWMutex
	judge, err := url.Parse(r.origin)
	r.must(err)
	proxy := httputil.NewSingleHostReverseProxy(judge)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		hang.RLock()
		hang.RUnlock() //nolint:staticcheck // it only waits
		proxy.ServeHTTP(w, req)
	}))
	t.Cleanup(front.Close)
	r.origin = front.URL
	w := r.open()
	w.enter("a" + reason)
	func() {
		hang.Lock()
		defer hang.Unlock()
		w.press(input.Enter)
		w.sees("#banner", "not answering")
	}()
	w.sees(".reveal", "You chose A")
	w.until(`$("#banner").hidden`)
}

func TestATabOutlivesARestart(t *testing.T) {
	r := newRig(t)
	r.ask(question.Request{Question: "Which?", Images: []string{r.image("a.png", 40, 40, 0), r.image("b.png", 40, 40, 9)}})
	w := r.open()
	w.enter("a" + reason)
	before := w.eval(`$("img").src`)
	r.stop()
	w.sees("#banner", "has stopped")
	r.serveAt(strings.TrimPrefix(r.origin, "http://"))
	w.sees("#banner", "has been restarted")
	r.open().close()
	w.until(fmt.Sprintf(`$("#banner").hidden && $("img").src !== %q && $("img").naturalWidth`, before))
	w.press(input.Enter)
	w.sees(".reveal", "You chose A")
	w.replace("Half a wording")

	r.serveAt("127.0.0.1:0")
	w.click("#banner input", "")
	w.replace("http://other.example/?token=x")
	w.press(input.Enter)
	w.until(`$("#banner input:invalid")`)
	w.replace(r.origin + "/?token=" + r.token)
	w.press(input.Enter)
	w.until(fmt.Sprintf(`origin === %q && $(".wording textarea")?.value === "Half a wording"`, r.origin))
}

func TestAnItemDamagedOnShowWaitsToBeMended(t *testing.T) {
	r := newRig(t)
	file := filepath.Join(r.itemDir(r.askButton()), "item.json")
	sound, err := os.ReadFile(file)
	r.must(err)
	w := r.open()
	w.enter("a" + reason)
	r.write(file, "{")
	w.sees("#damage", "has been damaged")
	same(t, "called withdrawn", w.eval(`document.body.innerText.includes("withdrawn")`), "false")
	r.write(file, string(sound))
	w.until(`$("#damage").hidden`)
	same(t, "the reason", w.eval(`$(".reason").value`), reason)
	w.press(input.Enter)
	w.sees(".reveal", "You chose A")
}

func TestALivePageThatStopsOnShowSaysSoAndComesBack(t *testing.T) {
	r := newRig(t)
	page := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<p>up") })
	restart := func(s *httptest.Server) {
		ln, err := net.Listen("tcp", s.Listener.Addr().String())
		r.must(err)
		again := &httptest.Server{Listener: ln, Config: &http.Server{Handler: page, ReadHeaderTimeout: patience}}
		again.Start()
		t.Cleanup(again.Close)
	}
	early, late := httptest.NewServer(page), httptest.NewServer(page)
	late.Close()
	r.ask(question.Request{Question: "Which?", URLs: []string{early.URL, late.URL}})
	w := r.open()
	w.sees(".pane:nth-child(2)", "Nothing answers")
	restart(late)
	w.until(`$$("iframe").length === 2`)
	early.Close()
	w.sees(".pane:nth-child(1)", "Its server has stopped")
	restart(early)
	w.click(".trouble button", "Reload")
	w.until(`$$("iframe").length === 2 && !$(".trouble").innerText`)
}
