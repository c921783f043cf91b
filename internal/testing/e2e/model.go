package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// This file holds what the scripted models share, whichever API they speak.

type object = map[string]any

// A modelRequest is the body of a request, which knows the form of its reply.
type modelRequest interface {
	summarize() Request
	send(http.ResponseWriter, apiReply)
}

// An exchange is a request that waits for the test to choose the reply.
type exchange struct {
	request modelRequest
	reply   chan<- apiReply
}

type apiReply struct {
	id   int
	text string // said when the step has no calls
	step Step
}

// modelAPI hands each request on route to exchanges and sends the reply that comes back.
func modelAPI(route string, blank func() modelRequest, exchanges chan<- exchange) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		req := blank()
		if err := json.NewDecoder(r.Body).Decode(req); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		replies := make(chan apiReply, 1)
		select {
		case exchanges <- exchange{req, replies}:
		case <-r.Context().Done():
			return
		}
		select {
		case reply := <-replies:
			if reply.step.Status == 0 {
				req.send(w, reply)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("X-Should-Retry", "false")
			w.WriteHeader(reply.step.Status)
			_ = json.NewEncoder(w).Encode(object{"type": "error", "error": object{"type": "api_error", "message": reply.text}})
		case <-r.Context().Done():
		}
	})
	return mux
}

// eventStream starts a reply of server-sent events and returns what sends one.
func eventStream(w http.ResponseWriter) func(kind string, event object) {
	w.Header().Set("Content-Type", "text/event-stream")
	return func(kind string, event object) {
		event["type"] = kind
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(event))
	}
}

// An Outcome is how a program ended, and what the model was sent meanwhile.
type Outcome struct {
	Stdout, Stderr string
	Exit           int
	Requests       Conversation
}

// serve runs cmd to its end and answers each request with the next of steps,
// counting on from the requests of earlier runs.
func serve(t testing.TB, cmd *exec.Cmd, exchanges <-chan exchange, steps []Step, earlier Conversation) Outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.WaitDelay = 5 * time.Second
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	}
	check(t, cmd.Start())
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for requests := earlier; ; {
		select {
		case x := <-exchanges:
			id := len(requests)
			requests = append(requests, x.request.summarize())
			if reply := replyAt(steps, id); !reply.step.Hangs {
				reply.id = id
				x.reply <- reply
			}
		case <-time.After(hangTimeout):
			t.Fatalf("%s has been silent for %s\n%s", cmd.Path, hangTimeout, requests)
		case err := <-exited:
			if _, ok := errors.AsType[*exec.ExitError](err); !ok {
				check(t, err)
			}
			return Outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), requests}
		}
	}
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // a script holds a value that JSON cannot
	}
	return string(data)
}

// serveTurns runs a client once for each prompt, against one script. It fails
// the test unless the client asks for every step and exits cleanly.
func serveTurns(t testing.TB, client string, exchanges <-chan exchange, prompts []string, steps []Step, idle func(turn int), command func(turn int, prompt string) *exec.Cmd) *Session {
	t.Helper()
	s := &Session{}
	for turn, prompt := range (Claude{Prompts: prompts}).prompts() {
		out := serve(t, command(turn, prompt), exchanges, steps, s.Main)
		s.Main, s.Shown = out.Requests, append(s.Shown, strings.TrimSpace(out.Stdout))
		if out.Exit != 0 {
			t.Fatalf("%s: exit %d\n%s%s", client, out.Exit, out.Stderr, s.Main)
		}
		if idle != nil {
			idle(turn)
		}
	}
	if len(s.Main) < len(steps) {
		t.Fatalf("%s asked for %d of %d steps\n%s", client, len(s.Main), len(steps), s.Main)
	}
	return s
}
