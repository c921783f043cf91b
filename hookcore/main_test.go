package hookcore

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"stet/canon"
	"stet/internal/client"
)

func newProject(t *testing.T, kind canon.Kind, entries ...canon.Entry) *canon.Store {
	t.Helper()
	store, _, err := canon.Init(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	err = store.Update(t.Context(), func(tx *canon.Tx) error {
		for _, e := range entries {
			if _, err := tx.Add(kind, e); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func payload(store *canon.Store, event, tool, path, content string) io.Reader {
	data, _ := json.Marshal(map[string]any{
		"session_id": "s", "cwd": store.Root(), "hook_event_name": event, "tool_name": tool,
		"tool_input": map[string]string{"content": content, "file_path": filepath.Join(store.Root(), path)},
	})
	return bytes.NewReader(data)
}

func send(stdin io.Reader, limit time.Duration) string {
	var out bytes.Buffer
	opts, _ := parseArgs(nil)
	run(opts, stdin, &out, limit)
	return out.String()
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestNothingIsSeenUnlessSent(t *testing.T) {
	store := newProject(t, canon.Rule, canon.Entry{Text: "Keep it short", Globs: []string{"a"}})
	opts, _ := parseArgs(nil)
	run(opts, payload(store, "PreToolUse", "Write", "a", ""), closedPipe{}, time.Minute)
	if got := send(payload(store, "PreToolUse", "Write", "a", ""), time.Minute); !strings.Contains(got, `"deny"`) {
		t.Errorf("the write was not held: %q", got)
	}
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("boom") }

func TestUndecidedCallsGoThrough(t *testing.T) {
	never, w := io.Pipe()
	defer w.Close()
	for want, got := range map[string]string{
		"internal error: boom": send(panicking{}, time.Minute),
		"broken":               send(iotest.ErrReader(errors.New("broken")), time.Minute),
		"took more than":       send(never, time.Millisecond),
		"over 64 MB":           send(bytes.NewReader(make([]byte, 70<<20)), time.Minute),
	} {
		if !strings.HasPrefix(got, `{"systemMessage":`) || !strings.Contains(got, want) {
			t.Errorf("want a notice with %q, got %q", want, got)
		}
	}
}

func TestAStalledJournalHoldsNobodyUp(t *testing.T) {
	stalled := make(chan struct{})
	defer close(stalled)
	var out bytes.Buffer
	opts, _ := parseArgs(nil)
	answerWithin(opts, &out, time.Second, func(reached *progress) (*handler, error) {
		decided := newHandler(&client.Event{Client: "claude"}, opts.budget, reached)
		decided.out.tellPerson("decided")
		decided.out.onceSent(func() { <-stalled })
		return decided, nil
	})
	if got := out.String(); got != `{"systemMessage":"stet: decided"}`+"\n" {
		t.Errorf("got %q", got)
	}
}

func TestLargestPayload(t *testing.T) {
	store := newProject(t, canon.Rule, canon.Entry{Text: "Keep it short", Globs: []string{"a"}})
	if got := send(payload(store, "PreToolUse", "Write", "a", strings.Repeat("x", maxPayload)), time.Minute); !strings.Contains(got, "Keep it short") {
		t.Errorf("got %q", got)
	}
}

// Every package linked into the hook is initialised on every tool call.
func TestHookLinksLittle(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{.ImportPath}} {{.Standard}}", "stet/cmd/stet-hook").Output()
	if err != nil || !bytes.Contains(out, []byte("stet/hookcore")) {
		t.Fatalf("%v: %s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		pkg, standard, _ := strings.Cut(strings.TrimSpace(line), " ")
		allowed := standard == "true" && pkg != "net" && pkg != "net/http"
		for _, prefix := range []string{
			"stet/", "github.com/gobwas/glob", "mvdan.cc/sh/v3/syntax", "mvdan.cc/sh/v3/fileutil",
			"golang.org/x/text/", "github.com/gofrs/flock", "golang.org/x/sys/",
		} {
			allowed = allowed || strings.HasPrefix(pkg, prefix)
		}
		if !allowed {
			t.Errorf("the hook links %s", pkg)
		}
	}
}
