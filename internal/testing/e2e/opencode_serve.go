package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"
)

// serve acts as the person's interface to the client's server, and stops the server after the last step.
func (o OpenCode) serve(r *Repo, cmd *exec.Cmd, exchanges <-chan exchange) *Session {
	r.t.Helper()
	printed, output := io.Pipe()
	shown := make(chan []string, 1)
	go func() {
		var toasts []string
		for lines := bufio.NewScanner(printed); lines.Scan(); {
			if _, port, ok := strings.Cut(lines.Text(), "http://127.0.0.1:"); ok {
				go func() { _, _ = io.Copy(io.Discard, printed) }()
				toasts = opencodeServer("http://127.0.0.1:"+port).converse(r.t.Context(), Claude{Prompts: o.Prompts}.prompts()[0])
				break
			}
		}
		shown <- toasts
	}()
	// The shell moves the server's address to the stream that [serve] leaves to its caller.
	shell := r.Command("sh", slices.Concat([]string{"-c", `exec "$@" >&2`, "sh"}, cmd.Args)...)
	shell.Env, shell.Stderr = cmd.Env, output
	end := Step{Hangs: true}.After(func() { check(r.t, shell.Process.Kill()) })
	out := serve(r.t, shell, exchanges, append(slices.Clone(o.Steps), end), nil)
	check(r.t, output.Close())
	if len(out.Requests) <= len(o.Steps) {
		r.t.Fatalf("OpenCode asked for %d of %d steps\n%s", len(out.Requests), len(o.Steps), out.Requests)
	}
	return &Session{Main: out.Requests, Shown: <-shown}
}

// An opencodeServer is the address of OpenCode's server. A failure to reach it shows as a client that asks for nothing.
type opencodeServer string

// An opencodeEvent holds the fields of a server event that the simulated person acts on.
type opencodeEvent struct {
	Type       string
	Properties struct {
		ID, Message string
		Questions   []struct{ Options []struct{ Label string } }
	}
}

// converse gives the prompt and answers questions until the server ends. It returns the toasts.
func (s opencodeServer) converse(ctx context.Context, prompt string) (toasts []string) {
	events := s.call(ctx, http.MethodGet, "/event", "")
	defer events.Close()
	session := s.post(ctx, "/session", object{"title": "Test"})
	s.post(ctx, "/session/"+session+"/prompt_async", object{"parts": []object{{"type": "text", "text": prompt}}})
	lines := bufio.NewScanner(events)
	lines.Buffer(nil, 8<<20)
	for lines.Scan() {
		var event opencodeEvent
		_ = json.Unmarshal([]byte(strings.TrimPrefix(lines.Text(), "data: ")), &event) // other events have other shapes
		switch event.Type {
		case "tui.toast.show":
			toasts = append(toasts, event.Properties.Message)
		case "question.asked":
			var answers [][]string
			for _, q := range event.Properties.Questions {
				answers = append(answers, []string{q.Options[0].Label})
			}
			s.post(ctx, "/question/"+event.Properties.ID+"/reply", object{"answers": answers})
		}
	}
	return toasts
}

// post returns the id in the answer, if there is one.
func (s opencodeServer) post(ctx context.Context, path string, body object) string {
	answer := s.call(ctx, http.MethodPost, path, encode(body))
	defer answer.Close()
	var made struct{ ID string }
	_ = json.NewDecoder(answer).Decode(&made)
	return made.ID
}

func (s opencodeServer) call(ctx context.Context, method, path, body string) io.ReadCloser {
	req, err := http.NewRequestWithContext(ctx, method, string(s)+path, strings.NewReader(body))
	if err != nil {
		return http.NoBody
	}
	req.Header.Set("Content-Type", "application/json")
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return http.NoBody
	}
	return res.Body
}
