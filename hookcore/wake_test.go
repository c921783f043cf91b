package hookcore

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"stet/canon"
	"stet/internal/ops"
	"stet/internal/question"
)

// sent returns an event of session s, with further keys and values.
func sent(store *canon.Store, event string, more ...string) io.Reader {
	p := map[string]string{"session_id": "s", "cwd": store.Root(), "hook_event_name": event}
	for i := 0; i < len(more); i += 2 {
		p[more[i]] = more[i+1]
	}
	data, _ := json.Marshal(p)
	return bytes.NewReader(data)
}

// A stakeholder is a session that an open question has denied.
type stakeholder struct {
	*testing.T
	store   *canon.Store
	project *ops.Project
}

func newStakeholder(t *testing.T) stakeholder {
	t.Setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
	t.Setenv("CLAUDE_PID", strconv.Itoa(os.Getpid()))
	s := stakeholder{T: t, store: newProject(t, canon.Rule)}
	var err error
	s.project, err = ops.Open(s.store.Root(), func(string) {})
	s.check(nil, err)
	s.check(s.project.Ask(t.Context(), question.Request{ID: "q", Question: "Which?", Options: []string{"x", "y"}, Globs: []string{"a"}}))
	send(payload(s.store, "PreToolUse", "Write", "a", ""), time.Minute)
	return s
}

func (s stakeholder) check(_ any, err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// startWaker returns, once the waker waits, a function that gives its status and what it said.
func (s stakeholder) startWaker(limit time.Duration) func() string {
	waiter := func() string {
		data, _ := os.ReadFile(filepath.Join(s.store.StateDir(), "sessions", "pid-"+os.Getenv("CLAUDE_PID")+".wake"))
		return string(data)
	}
	before, done := waiter(), make(chan string, 1)
	go func() {
		var said bytes.Buffer
		opts, _ := parseArgs(nil)
		status := wake(opts, sent(s.store, "Stop"), &said, limit)
		done <- strconv.Itoa(status) + said.String()
	}()
	for waiter() == before {
		if time.Sleep(time.Millisecond); len(done) > 0 {
			s.Fatalf("the waker did not wait: %s", <-done)
		}
	}
	return func() string {
		select {
		case result := <-done:
			return result
		case <-time.After(time.Minute):
			return "still waiting"
		}
	}
}

func TestWakerWaitsForTheWording(t *testing.T) {
	s := newStakeholder(t)
	replaced, result := s.startWaker(time.Hour), s.startWaker(time.Hour)
	s.check(s.project.Decide(t.Context(), "q", ops.Decision{Label: "A", Because: "Short labels read faster", Draft: true}))
	defer s.project.HoldDraft("q")()
	time.Sleep(2 * wakePoll)
	s.check(s.project.Settle(t.Context(), "q", &canon.Wording{Text: "Labels have one word"}))
	if got := result(); !strings.HasPrefix(got, "2") || !strings.Contains(got, "Labels have one word") {
		t.Errorf("the waker gave %q", got)
	}
	if got := replaced(); got != "0" {
		t.Errorf("the earlier waker gave %q", got)
	}
}

func TestWakerEnds(t *testing.T) {
	for name, event := range map[string]string{"at a prompt": "UserPromptSubmit", "at a start": "SessionStart"} {
		t.Run(name, func(t *testing.T) {
			s := newStakeholder(t)
			result := s.startWaker(time.Hour)
			send(sent(s.store, event), time.Minute)
			if got := result(); got != "0" {
				t.Errorf("got %q", got)
			}
		})
	}
	t.Run("at its limit", func(t *testing.T) {
		if got := newStakeholder(t).startWaker(0)(); got != "0" {
			t.Errorf("got %q", got)
		}
	})
	t.Run("with a client that is not its parent", func(t *testing.T) {
		s := newStakeholder(t)
		client := exec.CommandContext(t.Context(), "git", "hash-object", "--stdin")
		stdin, err := client.StdinPipe()
		s.check(nil, err)
		s.check(nil, client.Start())
		t.Setenv("CLAUDE_PID", strconv.Itoa(client.Process.Pid))
		result := s.startWaker(time.Hour)
		s.check(stdin.Close(), client.Wait())
		if got := result(); got != "0" {
			t.Errorf("got %q", got)
		}
	})
}
