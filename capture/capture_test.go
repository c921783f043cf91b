package capture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"stet/internal/browser/browsertest"
)

var (
	green, red = color.RGBA{0, 128, 0, 255}, color.RGBA{255, 0, 0, 255}
	small      = []View{{"small", 390, 300}}
)

// serve runs a site with one page at /page, and things for it to load.
func serve(t *testing.T, page string) string {
	t.Helper()
	browsertest.Need(t)
	filled := func(c color.Color) *image.Paletted {
		return image.NewPaletted(image.Rect(0, 0, 9, 9), color.Palette{c})
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/slow") {
			time.Sleep(3 * DefaultSettle)
		}
		switch r.URL.Path {
		case "/page":
			_, _ = io.WriteString(w, `<!doctype html><style>body{margin:0} #box{display:block;width:50px;height:50px}</style><body>`+page)
		case "/green", "/slow-green":
			_, _ = io.WriteString(w, `<!doctype html><body style="background:green">`)
		case "/slow.png":
			_ = png.Encode(w, filled(green))
		case "/blink.gif":
			_ = gif.EncodeAll(w, &gif.GIF{Image: []*image.Paletted{filled(green), filled(red)}, Delay: []int{2, 6000}})
		case "/events":
			w.Header().Set("Content-Type", "text/event-stream")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case "/never":
			<-r.Context().Done()
		case "/download":
			w.Header().Set("Content-Disposition", "attachment")
			_, _ = io.WriteString(w, "a,b")
		case "/empty-500":
			w.WriteHeader(http.StatusInternalServerError)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func take(t *testing.T, address string, views []View, timeout time.Duration) (shots []Shot, warned string, err error) {
	t.Helper()
	shots, err = Take(t.Context(), []Page{{Label: "a", Address: address}}, Options{
		Views: views, Settle: DefaultSettle, Timeout: timeout, Warn: func(w string) { warned += w + "\n" },
	})
	return shots, warned, err
}

func wantGreen(t *testing.T, s Shot) {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(s.PNG))
	if err != nil {
		t.Fatal(err)
	}
	if got := color.RGBAModel.Convert(picture.At(25, 25)); got != green {
		t.Errorf("the corner at %s is %v, not green", s.View, got)
	}
}

// Each page is green in its corner only if it was shot as it should be.
func TestPagesAreShotAtRest(t *testing.T) {
	const paint = `<div id=box></div><script>const paint = () => box.style.background = "green";`
	for name, c := range map[string]struct{ page, warning string }{
		"late image":           {page: `<img id=box><script>onload = () => setTimeout(() => box.src = "/slow.png", 50)</script>`},
		"lazy image":           {page: `<img id=box loading=lazy decoding=async src=/slow.png>`},
		"late font":            {paint + `onload = () => new FontFace("f", "url(/slow.woff2)").load().catch(paint)</script>`, "/slow.woff2: the server answered 404"},
		"late data":            {page: paint + `fetch("/slow-green").then((r) => r.text()).then(paint)</script>`},
		"drawn in steps":       {page: paint + `let n = 0; (function step() { box.title = n; n++ < 30 ? setTimeout(step, 30) : paint() })()</script>`},
		"script redirect":      {`<script>onload = () => location.replace("/slow-green")</script>`, "/slow-green, and shows that page"},
		"blank":                {`<body style="background:green">`, "is all one colour"},
		"endless, else hidden": {page: `<style>@keyframes a { 10%, 90% { opacity: 1 } }</style><div id=box style="background:green;opacity:0;animation:a 1s infinite">`},
		"stream, worker":       {page: paint + `new EventSource("/events"); new Worker(URL.createObjectURL(new Blob([""]))); paint()</script>`},
		"long entrance":        {page: `<style>@keyframes in { from { background: red } to { background: green } }</style><div id=box style="animation: in 99s both">`},
		"endless, in frame":    {page: `<iframe id=box sandbox style="border:0" srcdoc="<style>@keyframes a { from, to { background: red } }</style><body style='background:green;animation:a 1s infinite'>"></iframe>`},
		"endless, in shadow":   {page: `<div><template shadowrootmode=open><style>@keyframes a { from, to { opacity: 0 } }</style><div style="height:50px;background:green;animation:a 1s infinite"></div></template></div>`},
		"animated image":       {page: `<img id=box src=/blink.gif>`},
		"dialogs":              {paint + `alert("hi"); confirm("sure?") || paint()</script>`, "opened a dialog, which was dismissed: hi"},
		"script error":         {paint + `paint(); missing()</script>`, "threw an error: ReferenceError: missing is not defined"},
		"too wide":             {`<meta name=viewport content="width=980"><style>@media (width: 390px) { p { background: green } }</style><p style="margin:0;width:700px;height:50px">`, "is 700 px wide at small 390x300"},
		"long poll":            {paint + `paint(); fetch("/never")</script>`, "shot while still waiting for"},
		"endless canvas":       {paint + `paint()</script><canvas id=c></canvas><script>(function draw(at) { c.getContext("2d").reset(); c.getContext("2d").fillText(at, 9, 9); requestAnimationFrame(draw) })()</script>`, "keeps moving"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shots, warned, err := take(t, serve(t, c.page)+"/page", small, 0)
			if err != nil {
				t.Fatal(err)
			}
			wantGreen(t, shots[0])
			if !strings.Contains(warned, c.warning) || c.warning == "" && warned != "" {
				t.Errorf("got the warnings %q, want %q", warned, c.warning)
			}
		})
	}
}

func TestEachShotIsAFirstVisitAtItsOwnSize(t *testing.T) {
	t.Parallel()
	site := serve(t, `<div id=box></div><script>
		const first = !document.cookie && !localStorage.seen, finger = matchMedia("(pointer: coarse) and (hover: none)").matches;
		document.cookie = localStorage.seen = "seen=1";
		if (first && innerHeight == innerWidth + 100 && finger == innerWidth <= 500) box.style.background = "green";
	</script>`)
	var views []View
	for width := 200; len(views) <= maxOpenPages; width += 100 {
		views = append(views, View{fmt.Sprint(width), width, width + 100})
	}
	shots, _, err := take(t, site+"/page", views, 0)
	if err != nil || len(shots) != len(views) {
		t.Fatal(len(shots), err)
	}
	for _, s := range shots {
		wantGreen(t, s)
	}
}

func TestTwoCapturesAreIdentical(t *testing.T) {
	t.Parallel()
	const moving = `<style>@keyframes spin { to { rotate: 1turn } }</style>
		<h1 style="animation: spin 1.3s linear infinite; text-shadow: 0 2px 9px #08f">Loading</h1>
		<svg height=40><circle r=9 cy=20><animate attributeName=cx from=0 to=300 dur=1.7s repeatCount=indefinite /></circle></svg>
		<p id=dice></p><script>dice.textContent = Math.random()</script>`
	// A caret blinks, so it is held against a field that has none.
	sites := []string{serve(t, moving+`<input autofocus style="caret-color:red">`), serve(t, moving+`<input autofocus style="caret-color:transparent">`)}
	views := append([]View{{"wide", 800, 300}}, small...)
	var first []Shot
	for _, site := range append(sites, sites[0]) {
		shots, warned, err := take(t, site+"/page", views, 0)
		if err != nil || warned != "" {
			t.Fatal(err, warned)
		}
		if first == nil {
			first = shots
		} else if !slices.EqualFunc(first, shots, func(a, b Shot) bool { return bytes.Equal(a.PNG, b.PNG) }) {
			t.Error("the captures differ")
		}
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	for name, c := range map[string]struct {
		path, page, want string
		timeout          time.Duration
	}{
		"404":                   {path: "/missing", want: "the server answered 404 Not Found"},
		"500, no body":          {path: "/empty-500", want: "the server answered 500"},
		"sent on to 404":        {path: "/page", page: `<script>onload = () => location = "/missing"</script>`, want: "the server answered 404"},
		"download":              {path: "/download", want: "it is a download"},
		"silent server":         {path: "/never", want: "still waiting for http", timeout: 4 * time.Second},
		"image never ends":      {path: "/page", page: `<img src=/never>`, want: "still waiting for http", timeout: 4 * time.Second},
		"endless inline script": {path: "/page", page: `<script>for (;;);</script>`, want: "a script may be stuck", timeout: 4 * time.Second},
		"endless script":        {path: "/page", page: `<script>onload = () => setTimeout(() => { for (;;); })</script>`, want: "a script may be stuck", timeout: 4 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shots, _, err := take(t, serve(t, c.page)+c.path, small, c.timeout)
			if err == nil || shots != nil || !strings.Contains(err.Error(), c.path+" at small: ") || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
	t.Run("dead port", func(t *testing.T) {
		browsertest.Need(t)
		site := httptest.NewServer(nil)
		site.Close()
		if _, _, err := take(t, site.URL, small, 0); err == nil || !strings.Contains(err.Error(), "nothing is listening") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAShotOfAnotherSizeIsRefused(t *testing.T) {
	for _, c := range []struct {
		picture, saw int
		want         string
	}{{390, 980, "laid out at 980x300"}, {780, 390, "the picture is 780x300"}} {
		var data bytes.Buffer
		_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, c.picture, 300)))
		s := Shot{View: small[0], PNG: data.Bytes()}
		if err := s.check(frameState{Width: c.saw, Height: 300}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
