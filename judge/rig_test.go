package judge

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"stet/canon"
	"stet/internal/demo"
	"stet/internal/ops"
	"stet/internal/question"
	"stet/internal/watch"
)

// patience bounds every wait. Only a failing test uses it up.
const patience = 30 * time.Second

// A rig is a project with a judge serving it.
type rig struct {
	*testing.T
	dir, material string
	origin, token string
	viewers       atomic.Int64
	stop          func()
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, dir: t.TempDir(), material: t.TempDir()}
	_, _, err := canon.Init(t.Context(), r.dir)
	r.must(err)
	r.write(filepath.Join(r.dir, "web/buttons.ts"), "")
	r.write(filepath.Join(r.dir, "web/forms/save.ts"), "")
	r.serve()
	return r
}

func newDemoRig(t *testing.T) *rig {
	r := &rig{T: t, dir: filepath.Join(t.TempDir(), "slackwater"), material: t.TempDir()}
	r.must(demo.Create(t.Context(), r.dir))
	r.serve()
	return r
}

func (r *rig) serve() {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	ready, done := make(chan string, 1), make(chan error, 1)
	go func() {
		done <- Serve(ctx, ln, Options{Dir: r.dir, Ready: func(url string) { ready <- url }, Viewers: func(n int) { r.viewers.Store(int64(n)) }})
	}()
	select {
	case url := <-ready:
		r.origin, r.token, _ = strings.Cut(url, "/?token=")
	case err := <-done:
		r.Fatal(err)
	}
	r.stop = sync.OnceFunc(func() {
		cancel()
		r.must(<-done)
	})
	r.Cleanup(r.stop)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) write(path, text string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(path), 0o777))
	r.must(os.WriteFile(path, []byte(text), 0o600))
}

// file makes a file for a question to name.
func (r *rig) file(name, text string) string {
	r.write(filepath.Join(r.material, name), text)
	return name
}

// image makes a PNG of grey stripes, with a square of 20 black pixels a side at x.
func (r *rig) image(name string, width, height, x int) string {
	img := image.NewGray(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		img.Pix[i] = uint8(250 - i/width/50%2*60)
	}
	for i := range 400 {
		img.Set(x+i%20, i/20, color.Black)
	}
	var data bytes.Buffer
	r.must(png.Encode(&data, img))
	return r.file(name, data.String())
}

func (r *rig) project() *ops.Project {
	p, err := ops.Open(r.dir, func(string) {})
	r.must(err)
	return p
}

// ask queues a question unshuffled, so that a test knows which is A.
func (r *rig) ask(req question.Request) string {
	r.Helper()
	req.Dir, req.KeepOrder = r.material, true
	asked, err := r.project().Ask(r.Context(), req)
	r.must(err)
	return asked.ID
}

func (r *rig) askButton() string {
	return r.ask(question.Request{
		Question: "What should the button say?", Options: []string{"Save", "Keep changes"},
		Why: []string{"the short verb", "the whole phrase"}, Globs: []string{"web/**"},
	})
}

func (r *rig) itemDir(id string) string { return filepath.Join(r.dir, ".stet", "pending", id) }

// await starts an agent waiting, and returns a function that gives what it was told.
func (r *rig) await(id string) func() canon.Outcome {
	var out canon.Outcome
	var err error
	var waiting sync.WaitGroup
	p := r.project()
	waiting.Go(func() {
		var w watch.Watcher
		defer w.Close()
		ctx, cancel := context.WithTimeout(r.Context(), patience)
		defer cancel()
		out, err = p.Await(ctx, &w, id)
	})
	r.Cleanup(waiting.Wait)
	return func() canon.Outcome {
		r.Helper()
		waiting.Wait()
		r.must(err)
		if out.Status == canon.Pending {
			r.Fatal("the agent was never released")
		}
		return out
	}
}

// status is what an agent that looked now would be told.
func (r *rig) status(id string) canon.Status {
	store, err := r.project().Store()
	r.must(err)
	out, err := store.Outcome(id)
	r.must(err)
	return out.Status
}

// rules lists the project's rules, each with its scope.
func (r *rig) rules() string {
	rules, err := r.project().Rules("")
	r.must(err)
	var lines []string
	for _, rule := range rules {
		lines = append(lines, fmt.Sprint(rule.Text, " ", rule.Globs))
	}
	return strings.Join(lines, "\n")
}

type answer struct {
	status int
	header http.Header
	body   string
}

// request calls the judge, with only the headers given in pairs, and follows no redirect.
func (r *rig) request(method, path, body string, headers ...string) answer {
	r.Helper()
	req, err := http.NewRequestWithContext(r.Context(), method, r.origin+path, strings.NewReader(body))
	r.must(err)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host, req.Close = req.Header.Get("Host"), true
	resp, err := http.DefaultTransport.RoundTrip(req)
	r.must(err)
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	r.must(err)
	return answer{resp.StatusCode, resp.Header, string(data)}
}

type fields = map[string]any

func (r *rig) post(route string, body fields) answer {
	r.Helper()
	data, err := json.Marshal(body)
	r.must(err)
	return r.request("POST", "/api/"+route, string(data), "Authorization", "Bearer "+r.token)
}

func (r *rig) get(route string) answer {
	r.Helper()
	return r.request("GET", "/api/"+route, "", "Authorization", "Bearer "+r.token)
}

func decode[T any](r *rig, a answer) (reply T) {
	r.Helper()
	if a.status != http.StatusOK {
		r.Fatalf("status %d: %s", a.status, a.body)
	}
	r.must(json.Unmarshal([]byte(a.body), &reply))
	return reply
}

// first returns the oldest open question, as the page gets it.
func (r *rig) first() shownItem {
	r.Helper()
	return decode[shownItem](r, r.get("item?id="+decode[state](r, r.get("state")).Pending[0].ID))
}

func same[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func (r *rig) eventually(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("never happened: %s", what)
		}
	}
}
