package e2e

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// brainProcesses lists the processes that a Brain started in r.
func brainProcesses(r *Repo) []string {
	all, _ := filepath.Glob("/proc/[0-9]*/cwd")
	return slices.DeleteFunc(all, func(link string) bool {
		dir, _ := os.Readlink(link)
		return !strings.HasPrefix(dir, filepath.Join(r.tmp(), "stet-brain-"))
	})
}

// hang returns a step that checks that the client is running, calls then, and never answers.
func hang(t *testing.T, r *Repo, then func()) []Step {
	return []Step{Step{Hangs: true}.After(func() {
		if len(brainProcesses(r)) == 0 {
			t.Error("the waiting client is not among the processes")
		}
		then()
	})}
}

func wantNoBrainLeft(t *testing.T, r *Repo, out Outcome) {
	t.Helper()
	if len(out.Requests) == 0 {
		t.Error("the client ended before it asked the model")
	}
	for start := time.Now(); len(brainProcesses(r)) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 5*time.Second {
			t.Fatalf("still running: %q", brainProcesses(r))
		}
	}
}

func TestBrainTimeoutLeavesNoProcess(t *testing.T) {
	eachBrain(t, func(t *testing.T, r *Repo, client string) {
		out := Brain{Client: client, Steps: hang(t, r, func() {})}.Run(r, askCommand(r, client, "Go ahead.", "STET_BRAIN_TIMEOUT=10s"))
		wantFailure(t, out, client+" did not answer within 10s", "STET_BRAIN_TIMEOUT=30s")
		wantNoBrainLeft(t, r, out)
	})
}

func TestBrainEndsWithItsCaller(t *testing.T) {
	eachBrain(t, func(t *testing.T, r *Repo, client string) {
		cmd := askCommand(r, client, "Go ahead.")
		out := Brain{Client: client, Steps: hang(t, r, func() { check(t, cmd.Process.Kill()) })}.Run(r, cmd)
		wantNoBrainLeft(t, r, out)
	})
}

func TestLearnAsksThePersonAtATerminal(t *testing.T) {
	t.Parallel()
	r := NewRepo(t, nil)
	giveHistory(r)
	for requests, answer := range []string{"n\n\n", "y\n"} { // the sentence model is offered once
		keyboard, screen := openTerminal(t)
		shown := make(chan []byte, 1)
		go func() {
			all, _ := io.ReadAll(keyboard) // ends in an error when the screen closes
			shown <- all
		}()
		_, err := keyboard.WriteString(answer)
		check(t, err)
		cmd := learnCommand(r)
		cmd.Stdin, cmd.Stderr = screen, screen
		learned(t, Brain{Client: "claude", Steps: []Step{Say(`{"rules":[]}`)}}.Run(r, cmd), 0, requests)
		check(t, screen.Close())
		before, _, asked := strings.Cut(string(<-shown), "wordings? [y/N]")
		if !asked || !strings.Contains(before, aside) || strings.Contains(before, " MB) from ") != (requests == 0) {
			t.Errorf("the person was not shown the text and then asked:\n%s", before)
		}
	}
}
