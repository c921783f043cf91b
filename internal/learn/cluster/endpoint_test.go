package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func serve(t *testing.T, handler http.HandlerFunc) *endpoint {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("STET_EMBED_URL", server.URL+"/v1/")
	t.Setenv("STET_EMBED_MODEL", "tiny")
	e, err := NewEmbedder()
	if err != nil {
		t.Fatal(err)
	}
	return e.(*endpoint)
}

// dense answers in reverse order, with vectors that all lean one way as a neural model's do.
func dense(t *testing.T, size int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var req struct {
			Model string
			Input []string
		}
		err := json.NewDecoder(r.Body).Decode(&req)
		if err != nil || r.URL.Path != "/v1/embeddings" || req.Model != "tiny" || len(req.Input) > requestSize {
			t.Errorf("%s asked %q for %d texts (error %v)", r.URL, req.Model, len(req.Input), err)
		}
		var data []any
		for i := len(req.Input) - 1; i >= 0; i-- {
			v, values := terms(req.Input[i]), make([]float64, size)
			for j, id := range v.IDs {
				random := rand.New(rand.NewPCG(uint64(id), 0))
				for axis := range values {
					values[axis] += random.NormFloat64() * float64(v.Values[j]) / norm(v.Values)
				}
			}
			for axis := range values {
				values[axis] += 2
			}
			data = append(data, map[string]any{"index": i, "embedding": values})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}
}

func TestEndpointFindsHabits(t *testing.T) {
	checkPlanted(t, serve(t, dense(t, 256)), 1, 300)
}

func TestAnotherEmbedderIsStale(t *testing.T) {
	texts, _ := planted(1, 100)
	m, _ := buildAndJoin(t, serve(t, dense(t, 64)), texts)
	if m.Fits(lexical{}) || m.Fits(&endpoint{model: "large"}) {
		t.Error("the model fits another embedder")
	}
	if _, err := m.Join(t.Context(), serve(t, dense(t, 32)), texts); !errors.Is(err, errStale) {
		t.Errorf("vectors of another size: error %v", err)
	}
}

func TestBadRepliesAreErrors(t *testing.T) {
	const first = `{"data":[{"index":0,"embedding":[1,2]}`
	for reply, want := range map[string]string{
		"<html>":                                "not a list",
		first + `]}`:                            "1 embeddings for 2",
		first + `,{"embedding":[1]}]}`:          "wrong size",
		first + `,{"embedding":[0,0]}]}`:        "empty",
		first + `,{"embedding":[1,1e99]}]}`:     "not a list",
		first + `,{"index":0,"embedding":[]}]}`: "index",
		first + `,{"index":2,"embedding":[]}]}`: "index",
		"no such model":                         "status 404: no such model",
	} {
		e := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if strings.HasPrefix(want, "status") {
				w.WriteHeader(http.StatusNotFound)
			}
			fmt.Fprint(w, reply)
		})
		if _, err := Build(t.Context(), e, []string{"one", "two"}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", reply, err, want)
		}
	}
}

func TestSilentEndpointTimesOut(t *testing.T) {
	e := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	e.client.Timeout /= requestTimeout / (20 * time.Millisecond)
	var timeout interface{ Timeout() bool }
	if _, err := e.Embed(t.Context(), []string{"one"}); !errors.As(err, &timeout) || !timeout.Timeout() {
		t.Errorf("error %v", err)
	}
}

// Nothing is dialled here: NewEmbedder only reads the address.
func TestOnlyLoopbackIsAccepted(t *testing.T) {
	t.Setenv("STET_EMBED_MODEL", "tiny")
	for address, want := range map[string]bool{
		"http://localhost:1": true, "http://127.0.0.1:1/v1": true, "https://[::1]:1/v1/embeddings": true,
		"": false, "localhost:1": false, "ftp://localhost": false, "http://192.0.2.1": false,
		"http://localhost.invalid": false, "http://localhost@far.invalid": false,
	} {
		t.Setenv("STET_EMBED_URL", address)
		if _, err := NewEmbedder(); (err == nil) != want {
			t.Errorf("%q: error %v", address, err)
		}
	}
}

// redirector stands in for the network, and redirects every request elsewhere.
type redirector struct{ requests int }

func (r *redirector) RoundTrip(req *http.Request) (*http.Response, error) {
	r.requests++
	w := httptest.NewRecorder()
	http.Redirect(w, req, "http://far.invalid/", http.StatusTemporaryRedirect)
	return w.Result(), nil
}

func TestWordsStayOnLoopback(t *testing.T) {
	e, network := serve(t, http.NotFound), &redirector{}
	if e.client.Transport.(*http.Transport).Proxy != nil {
		t.Error("a proxy may be used")
	}
	e.client.Transport = network
	if _, err := e.Embed(t.Context(), []string{"one"}); !errors.Is(err, errNotLoopback) || network.requests != 1 {
		t.Errorf("%d requests, error %v", network.requests, err)
	}
}

func TestOneLongTextDoesNotEndARun(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&in)
		var data []map[string][]int
		for _, text := range in.Input {
			if len(text) > 100 {
				http.Error(w, "input is too large to process", http.StatusInternalServerError)
				return
			}
			data = append(data, map[string][]int{"embedding": {len(text)}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	defer server.Close()
	e, err := newEndpoint(server.URL, "m")
	if err != nil {
		t.Fatal(err)
	}
	vectors, err := e.Embed(t.Context(), []string{"a", "bb", strings.Repeat("c", 360), "dddd"})
	if got := fmt.Sprint(vectors); err != nil || got != "[{[] [1]} {[] [2]} {[] [90]} {[] [4]}]" {
		t.Errorf("%s (%v)", got, err)
	}
}
