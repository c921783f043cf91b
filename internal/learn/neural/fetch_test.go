package neural

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// A hub serves one pinned file on loopback, and fetches it into dir.
type hub struct {
	*testing.T
	url, dir string
	content  []byte
	mu       sync.Mutex
	ranges   []string // of each request
	progress []int64
}

type answer func(h *hub, w http.ResponseWriter, r *http.Request)

func honest(h *hub, w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(h.content))
}

const cutAt = 300_000

func cut(h *hub, w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(h.content)))
	_, _ = w.Write(h.content[:cutAt])
}

// newHub starts a hub that gives these answers in turn, and then honest ones.
func newHub(t *testing.T, answers ...answer) *hub {
	h := &hub{T: t, dir: filepath.Join(t.TempDir(), "model")}
	for i := range 100_000 {
		h.content = fmt.Appendln(h.content, i)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		turn := len(h.ranges)
		h.ranges = append(h.ranges, r.Header.Get("Range"))
		h.mu.Unlock()
		if turn < len(answers) {
			answers[turn](h, w, r)
		} else {
			honest(h, w, r)
		}
	}))
	t.Cleanup(server.Close)
	h.url = server.URL + "/"
	return h
}

func (h *hub) fetch(ctx context.Context) error {
	file := pinnedFile{"weights", int64(len(h.content)), fmt.Sprintf("%x", sha256.Sum256(h.content))}
	return fetch(ctx, h.url, h.dir, []pinnedFile{file}, func(done, _ int64) { h.progress = append(h.progress, done) })
}

func (h *hub) mustFail(cause string) {
	h.Helper()
	err := h.fetch(h.Context())
	if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "stet learn --neural") {
		h.Fatalf("got %v, want %q and the next command", err, cause)
	}
	if _, err := os.Stat(filepath.Join(h.dir, "weights")); err == nil {
		h.Fatal("a failed download has its final name")
	}
}

func (h *hub) mustSucceed(ranges ...string) {
	h.Helper()
	if err := h.fetch(h.Context()); err != nil {
		h.Fatal(err)
	}
	if got, err := os.ReadFile(filepath.Join(h.dir, "weights")); !bytes.Equal(got, h.content) {
		h.Fatalf("the file differs: %v", err)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Equal(h.ranges, ranges) {
		h.Errorf("asked for %q, want %q", h.ranges, ranges)
	}
}

func TestFetchesOnceWithProgress(t *testing.T) {
	h := newHub(t)
	h.mustSucceed("")
	if p := h.progress; len(p) < 3 || !slices.IsSorted(p) || p[len(p)-1] != int64(len(h.content)) {
		t.Errorf("progress: %v", p)
	}
	h.mustSucceed("")
}

func TestCutDownloadIsResumed(t *testing.T) {
	const rest = "bytes=300000-"
	t.Run("directly", func(t *testing.T) {
		h := newHub(t, cut)
		h.mustFail("stopped at 300000")
		h.mustSucceed("", rest)
	})
	t.Run("through a redirect, as on the hub", func(t *testing.T) {
		h := newHub(t, cut, func(_ *hub, w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/cdn", http.StatusFound) })
		h.mustFail("stopped")
		h.mustSucceed("", rest, rest)
	})
	t.Run("from a server that ignores Range", func(t *testing.T) {
		h := newHub(t, cut, func(h *hub, w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(h.content) })
		h.mustFail("stopped")
		h.mustSucceed("", rest)
	})
	t.Run("after an error and a login page", func(t *testing.T) {
		h := newHub(t, cut,
			func(_ *hub, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
			func(_ *hub, w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Log in") })
		h.mustFail("stopped")
		h.mustFail("503 Service Unavailable")
		h.mustFail("sent 6 bytes")
		h.mustSucceed("", rest, rest, rest)
	})
}

func TestCorruptDownloadIsRemoved(t *testing.T) {
	h := newHub(t, func(h *hub, w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(bytes.Replace(h.content, []byte("777"), []byte("778"), 1))
	})
	h.mustFail("wrong SHA-256")
	h.mustSucceed("", "")
}

func TestOverlongPartIsRemoved(t *testing.T) {
	h := newHub(t, cut)
	h.mustFail("stopped")
	if err := os.WriteFile(filepath.Join(h.dir, "weights"+partSuffix), append(slices.Clone(h.content), 0), 0o600); err != nil {
		t.Fatal(err)
	}
	h.mustFail("wrong SHA-256")
	h.mustSucceed("", "")
}

func TestOneFetchAtATime(t *testing.T) {
	asked := make(chan struct{})
	h := newHub(t, func(_ *hub, _ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
	})
	ctx, interrupt := context.WithCancel(t.Context())
	first := make(chan error)
	go func() { first <- h.fetch(ctx) }()
	<-asked
	h.mustFail("another stet is fetching it")
	interrupt()
	if err := <-first; !errors.Is(err, context.Canceled) {
		t.Errorf("the interrupted fetch gave %v", err)
	}
	h.mustSucceed("", "")
}

func TestFetchFollowsTheEnvironment(t *testing.T) {
	paths := make(chan string, 1)
	h := newHub(t, func(_ *hub, w http.ResponseWriter, r *http.Request) {
		paths <- r.URL.Path
		http.NotFound(w, r)
	})
	t.Setenv("HF_ENDPOINT", h.url+"mirror/")
	t.Setenv("STET_HOME", t.TempDir())
	t.Setenv(DirVariable, "")
	if _, err := Fetch(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "404") {
		t.Fatalf("got %v", err)
	}
	if got, want := <-paths, "/mirror/"+Name+"/resolve/"+revision+"/config.json"; got != want {
		t.Errorf("asked for %s, want %s", got, want)
	}
	if dir, ok := Installed(); ok || !strings.HasPrefix(dir, os.Getenv("STET_HOME")) {
		t.Errorf("Installed() = %s, %v", dir, ok)
	}

	t.Setenv(DirVariable, h.dir)
	if dir, err := Fetch(t.Context(), nil); dir != h.dir || err != nil {
		t.Errorf("with a folder named, got %s, %v", dir, err)
	}
	if _, err := Open(h.dir); err == nil || !strings.Contains(err.Error(), DirVariable) {
		t.Errorf("opening a missing folder gave %v", err)
	}
}
