package judge

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stet/canon"
	"stet/internal/question"
)

func TestEveryRouteWantsTheToken(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	verdict := `{"id":"` + id + `","verdict":"A","because":"buttons name what they do"}`
	for method, paths := range map[string]string{
		"GET":  "/events /api/state /api/item /api/compare /api/probe /api/canon /api/governing /api/setup /api/report",
		"POST": "/api/decide /api/preview /api/settle /api/undo /api/discard /api/add /api/revise /api/revise-all /api/remove /api/restore /api/keep /api/import/plan /api/import/apply /api/import/undo",
	} {
		for path := range strings.FieldsSeq(paths) {
			same(t, path+" with none", r.request(method, path, verdict).status, 401)
			same(t, path+" with a wrong one", r.request(method, path+"?token=x", verdict, "Authorization", "Bearer x").status, 401)
		}
	}
	same(t, "without the token", r.status(id), canon.Pending)
	same(t, "reply with it", r.request("POST", "/api/decide?token="+r.token, verdict).status, 200)
	same(t, "with it", r.status(id), canon.Decided)

	r.must(filepath.WalkDir(r.dir, func(path string, _ os.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), r.token) {
			t.Errorf("the token is in %s", path)
		}
		return err
	}))
}

func TestForeignHostAndOriginAreRefused(t *testing.T) {
	r := newRig(t)
	own := strings.TrimPrefix(r.origin, "http://")
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{own, "", 200},
		{own, r.origin, 200},
		{"localhost:9000", "http://localhost:9000", 200}, // a forwarded port
		{"[::1]:9000", "", 200},
		{"other.example", "", 403},
		{"other.example", "http://other.example", 403},
		{"127.0.0.1.other.example", "", 403},
		{own, "http://other.example", 403},
		{own, "http://127.0.0.1:1", 403},
		{own, "null", 403},
	} {
		for _, path := range []string{"/", "/api/state"} {
			got := r.request("GET", path+"?token="+r.token, "", "Host", c.host, "Origin", c.origin)
			same(t, path+" for "+c.host+" from "+c.origin, got.status, c.want)
			same(t, "cookie", got.header.Get("Set-Cookie"), "")
			same(t, "policy", got.header.Get("Content-Security-Policy"), pagePolicy)
		}
	}
}

// An everywhere is a listener that claims to be on every interface.
type everywhere struct{ net.Listener }

func (everywhere) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestOnlyLoopbackIsServed(t *testing.T) {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if err := Serve(t.Context(), everywhere{ln}, Options{Dir: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "only on loopback") {
		t.Fatalf("got %v", err)
	}
}

func TestBadRequestsChangeNothing(t *testing.T) {
	r := newRig(t)
	id := r.askButton()
	for name, c := range map[string]struct {
		body fields
		want int
	}{
		"no reason":     {fields{"id": id, "label": "A"}, 400},
		"no such label": {fields{"id": id, "label": "Z", "because": "it is plain"}, 400},
		"no choice":     {fields{"id": id, "because": "it is plain"}, 400},
		"unknown key":   {fields{"id": id, "label": "A", "because": "it is plain", "glob": ""}, 400},
		"too large":     {fields{"id": id, "label": "A", "because": strings.Repeat("x", maxRequestBytes)}, 400},
		"unknown id":    {fields{"id": "../" + id, "label": "A", "because": "it is plain"}, 404},
	} {
		same(t, name, r.post("decide", c.body).status, c.want)
	}
	same(t, "discarding a sound question", r.post("discard", fields{"id": id}).status, 409)

	req, err := http.NewRequestWithContext(t.Context(), "GET", r.origin, nil)
	r.must(err)
	req.URL.Opaque = "/%zz"
	resp, err := http.DefaultTransport.RoundTrip(req)
	r.must(err)
	resp.Body.Close()
	same(t, "a bad escape", resp.StatusCode, 400)
	same(t, "the page's folder", r.request("GET", "/page/..%2fjudge.go", "").status, 404)
	same(t, "the queue", len(decode[state](r, r.get("state")).Pending), 1)
}

func TestAnAssetStaysInItsFolder(t *testing.T) {
	r := newRig(t)
	id := r.ask(question.Request{Question: "Which?", Images: []string{r.image("a.png", 40, 40, 0), r.image("b.png", 40, 40, 9)}})
	blocks := r.first().Rows[0].Blocks
	address, file := blocks[0].Address, filepath.Join(r.itemDir(id), "A-1.png")
	part := r.request("GET", address, "", "Range", "bytes=1-3")
	same(t, "a range", part.body, "PNG")
	same(t, "its policy", part.header.Get("Content-Security-Policy"), mediaPolicy)
	same(t, "its date", part.header.Get("Last-Modified"), "")
	same(t, "the token in its address", strings.Contains(address, r.token), false)
	same(t, "another block's key", r.request("GET", strings.Replace(address, blocks[0].Place, blocks[1].Place, 1), "").status, 403)
	same(t, "the item by name", r.request("GET", "/a/"+id+"/item.json?token="+r.token, "").status, 404)

	outside := filepath.Join(r.dir, "outside.png")
	r.write(outside, "not the item's")
	for _, target := range []string{outside, "../../../outside.png", "item.json"} {
		r.must(os.Remove(file))
		if err := os.Symlink(target, file); err != nil {
			t.Skip(err)
		}
		same(t, "a link to "+target, r.request("GET", address, "").status, 404)
	}
	itemFile := filepath.Join(r.itemDir(id), "item.json")
	data, err := os.ReadFile(itemFile)
	r.must(err)
	r.write(itemFile, strings.Replace(string(data), "A-1.png", "../../../outside.png", 1))
	same(t, "a path that climbs out", r.request("GET", address, "").status == 200, false)
}

func TestFrameable(t *testing.T) {
	for _, c := range []struct {
		options, policy string
		want            bool
	}{
		{"", "", true},
		{"", "default-src 'self'", true},
		{"DENY", "", false},
		{"SameOrigin", "", false},
		{"", "img-src *; frame-ancestors 'self'", false},
		{"", "frame-ancestors https://other.example", false},
		{"DENY", "frame-ancestors *", true},
		{"", "frame-ancestors 'self' http://127.0.0.1:*", true},
	} {
		h := http.Header{"X-Frame-Options": {c.options}, "Content-Security-Policy": {c.policy}}
		same(t, c.options+" "+c.policy, frameable(h, "127.0.0.1:7838"), c.want)
	}
}

func TestMarkupShowsAsText(t *testing.T) {
	const markup = `<b id="made">bold</b> & <script>document.title = "ran"</script>`
	r := newRig(t)
	variant := func(n string) canon.Variant {
		return canon.Variant{Blocks: []canon.Block{{Kind: "text", Text: markup + n}, {Kind: "code", Lang: "html", Text: markup + n}, {Kind: "diff", Text: "+" + markup + n}}}
	}
	r.ask(question.Request{Question: markup, Notes: markup, Variants: []canon.Variant{variant("1"), variant("2")}, Why: []string{markup + "one", markup + "two"}})
	w := r.open()
	literal := func(selectors ...string) {
		t.Helper()
		for _, selector := range selectors {
			w.sees(selector, markup)
		}
		same(t, "elements made", w.eval(`$$("#made, body script").length`), "0")
	}
	literal("#heading", "#aside", ".body.text", ".body.code", ".body.diff")
	w.press('a')
	w.replace("Keep " + markup)
	w.click("button", "Decide")
	literal(".identities", ".identity")
	w.click("button", "Keep")
	literal(".entry h2")
}

func TestAVariantsScriptRunsOnlyInItsSandbox(t *testing.T) {
	const page = `<script>(async () => {
		const can = async (f) => { try { await f(); return true } catch { return false } };
		parent.postMessage([await can(() => parent.location.search), await can(() => localStorage.length),
			await can(() => fetch("/api/state")), document.referrer, origin].join(), "*");
	})()</script>`
	r := newRig(t)
	svg := r.file("a.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>document.documentElement.id = "ran"</script></svg>`)
	r.ask(question.Request{Question: "Right?", Variants: []canon.Variant{{Blocks: []canon.Block{{Kind: "url", Href: r.file("a.html", page)}, {Kind: "image", Src: svg}}}}})
	w := r.open(func(w *window) { w.atStart(`addEventListener("message", ({data}) => window.heard = data)`) })
	w.until(`window.heard`)
	same(t, "what the frame could reach", w.eval(`heard`), "false,false,false,,null")

	r.must(w.page.Navigate(w.eval(`$("img").src`)))
	w.until(`$("svg") && document.readyState === "complete"`)
	same(t, "an SVG opened alone", w.eval(`[$("svg").id, origin]`), ",null")
}
