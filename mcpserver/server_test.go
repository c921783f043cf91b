package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tiktoken-go/tokenizer"
)

var update = flag.Bool("update", false, "rewrite the tools' snapshots and docs/reference/mcp.md")

// replyTo returns the reply to a request as a client reads it, once there is a profile.
func replyTo(t *testing.T, method string) []byte {
	t.Helper()
	home := t.TempDir()
	t.Setenv("STET_HOME", home)
	if err := os.WriteFile(filepath.Join(home, "HUMAN.md"), []byte("Be brief.\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if status := Main(nil, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"`+method+`"}`+"\n"), &out, os.Stderr); status != 0 {
		t.Fatalf("exit status %d", status)
	}
	return out.Bytes()
}

func TestToolsMatchTheirSnapshots(t *testing.T) {
	var reply struct {
		Result struct{ Tools []json.RawMessage }
	}
	if err := json.Unmarshal(replyTo(t, "tools/list"), &reply); err != nil {
		t.Fatal(err)
	}
	for _, raw := range reply.Result.Tools {
		var tool struct{ Name string }
		var got bytes.Buffer
		if json.Unmarshal(raw, &tool) != nil || json.Indent(&got, append(raw, '\n'), "", "  ") != nil {
			t.Fatalf("not a tool: %s", raw)
		}
		file := filepath.Join("testdata", tool.Name+".json")
		if *update {
			if err := os.WriteFile(file, got.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(file); got.String() != strings.ReplaceAll(string(want), "\r", "") {
			t.Errorf("%s has changed; if that is meant, run: go test ./mcpserver -update\n%s", tool.Name, &got)
		}
	}
	if files, _ := filepath.Glob("testdata/*.json"); len(files) != len(reply.Result.Tools) {
		t.Errorf("there are %d tools and %d snapshots", len(reply.Result.Tools), len(files))
	}
}

// The count is o200k's, since Claude's tokenizer is not public.
func TestToolListIsSmall(t *testing.T) {
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		t.Fatal(err)
	}
	tokens, err := codec.Count(string(replyTo(t, "tools/list")))
	if t.Logf("tools/list is %d tokens", tokens); err != nil || tokens > 1100 {
		t.Errorf("want at most 1,100 (%v)", err)
	}
}

func TestInstructionsStandAloneWhenCut(t *testing.T) {
	first, _, _ := strings.Cut(instructions, "\n")
	if len(instructions) >= 1024 || len(first) > 250 {
		t.Errorf("the instructions have %d characters, and their first line %d", len(instructions), len(first))
	}
	for _, tool := range []string{"stet_rules", "stet_propose", "stet_ask", "stet_note"} {
		if !strings.Contains(first, tool) {
			t.Errorf("the first line does not name %s", tool)
		}
	}
}

func TestOutboxCountsOnlyWhatWasWritten(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	gone, closed := io.Pipe()
	_ = gone.Close()
	for name, c := range map[string]struct {
		ctx     context.Context
		w       io.Writer
		message string
		want    bool
	}{
		"written":       {t.Context(), io.Discard, `{"text":"a\nverdict"}`, true},
		"another reply": {t.Context(), io.Discard, `{"text":"a note"}`, false},
		"client gone":   {t.Context(), closed, `{"text":"a\nverdict"}`, false},
		"cancelled":     {cancelled, io.Discard, `{"text":"a\nverdict"}`, false},
	} {
		sent, out := false, &outbox{w: c.w}
		out.afterSending(c.ctx, "a\nverdict", func() { sent = true })
		_, _ = out.Write([]byte(c.message)) // it fails once the client is gone
		if sent != c.want {
			t.Errorf("%s: sent is %v", name, sent)
		}
	}
}

func TestOutboxFlushesWhatTheClientHasRead(t *testing.T) {
	client, w := io.Pipe()
	out := &outbox{w: w}
	var sent atomic.Bool
	out.afterSending(t.Context(), "verdict", func() {
		time.Sleep(20 * time.Millisecond) // a slow disk
		sent.Store(true)
	})
	go func() { _, _ = out.Write([]byte(`"verdict"`)) }()
	if _, err := client.Read(make([]byte, 64)); err != nil {
		t.Fatal(err)
	}
	out.flush()
	if !sent.Load() {
		t.Error("the next call would hear the verdict again")
	}
}
