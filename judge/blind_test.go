package judge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"stet/canon"
	"stet/internal/question"
)

// site serves live variants: /deny refuses to be framed, and /gone is a 404.
func (r *rig) site() string {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch req.URL.Path {
		case "/deny":
			w.Header().Set("X-Frame-Options", "DENY")
		case "/gone":
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, `<!doctype html><script>parent.postMessage("live" + document.referrer, "*")</script>`)
	}))
	r.Cleanup(s.Close)
	return s.URL
}

func TestNothingTellsTheVariantsApartUntilTheVerdict(t *testing.T) {
	r := newRig(t)
	site := r.site()
	variant := func(name string, n int) canon.Variant {
		return canon.Variant{Blocks: []canon.Block{
			{Kind: "code", Lang: "go", Text: fmt.Sprint("x := ", n), Title: "the " + name + " way"},
			{Kind: "diff", Path: name + ".go", Text: fmt.Sprintf("diff --git a/%[1]s.go b/%[1]s.go\n--- a/%[1]s.go\n+++ b/%[1]s.go\n@@ -1 +1 @@\n-x\n+%d\n", name, n)},
			{Kind: "image", Src: r.image(name+".png", 40, 40, n), View: "desktop"},
			{Kind: "audio", Src: r.file(name+".wav", fmt.Sprint(n))},
			{Kind: "url", Href: r.file(name+".html", fmt.Sprint("<p>", n))},
			{Kind: "url", Href: site + "/" + name},
		}}
	}
	r.ask(question.Request{ID: "walrus-or-heron", Question: "Which?", Variants: []canon.Variant{variant("walrus", 1), variant("heron", 2)}, Why: []string{"like a walrus", "like a heron"}})

	// Record every reply and event that the page's own code is given.
	w := r.open(func(w *window) {
		w.atStart(`window.given = [];
			const plainFetch = fetch;
			window.fetch = async (...args) => {
				const reply = await plainFetch(...args);
				given.push(reply.url + [...reply.headers] + await reply.clone().text());
				return reply;
			};
			window.EventSource = class extends EventSource {
				constructor(url) { super(url); this.addEventListener("message", ({data}) => given.push("event " + data)); }
			};`)
	})
	w.press('x', 'q', input.Escape)
	w.until(`$$(".difference .line.add").length === 2 && $("canvas")`)
	w.until(`["event ", "/api/state", "/api/item", "/api/probe", "/api/compare"].every((kind) => given.some((g) => g.includes(kind)))`)
	known := func() string {
		return w.eval(`[document.documentElement.outerHTML, given, performance.getEntries().map((e) => e.name), JSON.stringify([localStorage, sessionStorage])]`)
	}
	before := known() + r.get("canon").body + r.post("preview", fields{"kind": "rule", "globs": []string{"**"}}).body
	for _, row := range r.first().Rows {
		if b := row.Blocks[0]; b.Address != "" && !b.Live {
			before += fmt.Sprint(r.request("GET", b.Address, "").header)
		}
	}
	for _, tell := range []string{"walrus", "heron", strings.TrimPrefix(site, "http://"), filepath.Base(filepath.Dir(r.dir)), ".png", ".wav", "item.json"} {
		if at := strings.Index(before, tell); at >= 0 {
			t.Errorf("%q reached the page: %s", tell, before[max(0, at-80):at+len(tell)])
		}
	}
	same(t, "tooltips", w.eval(`$$("[title]:not(iframe)").length`), "0")
	same(t, "loaded from outside", w.eval(`performance.getEntriesByType("resource").filter((e) => !e.name.startsWith(origin)).length`), "0")

	w.command('b')
	w.press('x', input.Enter)
	w.sees(".identities .picked", "like a heron")
	same(t, "revealed", strings.Contains(known(), "like a walrus"), true)
}

func TestADiffIsNamedOnlyAfterTheVerdict(t *testing.T) {
	r := newRig(t)
	diff := func(text string) canon.Variant {
		return canon.Variant{Blocks: []canon.Block{{Kind: "diff", Path: "web/buttons.ts", Text: text}}}
	}
	r.ask(question.Request{Question: "Which?", Variants: []canon.Variant{diff("+one"), diff("+two")}})
	handle := r.first().ID
	same(t, "names before", strings.Count(r.get("item?id="+handle).body, "buttons.ts"), 0)
	r.post("decide", fields{"id": handle, "label": "A", "because": reason})
	same(t, "names after", strings.Count(r.get("item?id="+handle).body, "buttons.ts") >= 2, true)
}

func TestBlocksLineUpByView(t *testing.T) {
	r := newRig(t)
	text := func(view, text string) canon.Block { return canon.Block{Kind: "text", View: view, Text: text} }
	r.ask(question.Request{Question: "Which?", Why: []string{"one", "two"}, Variants: []canon.Variant{
		{Blocks: []canon.Block{text("", "a0"), text("wide", "a1"), text("narrow", "a2")}},
		{Blocks: []canon.Block{text("narrow", "b2"), text("print", "b3"), text("wide", "b1")}},
	}})
	var got []string
	for _, row := range r.first().Rows {
		got = append(got, row.View+":")
		for _, b := range row.Blocks {
			if b == nil {
				b = &shownBlock{Text: "-"}
			}
			got = append(got, b.Text)
		}
	}
	same(t, "rows", strings.Join(got, " "), "wide: a1 b1 narrow: a2 b2 print: - b3 : a0 -")
}
