package e2e

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
)

// OpenCode is the script of one headless OpenCode session, which approves every
// call that no plugin denies.
type OpenCode struct {
	// Prompts are the person's turns; each after the first resumes the session.
	// The default is a single turn.
	Prompts []string
	// Steps answer every request in order, a subagent's too, but not those for a
	// title or a summary. When they run out the model ends each turn.
	Steps []Step
	// Model chooses the tools: one named like gpt-5 gets apply_patch in place of write and edit.
	Model string
	// Serves has the client stay, as it does for a person, until it has had the
	// results of the last step. It takes one prompt.
	Serves bool
}

// OpenCodeRead calls OpenCode's read.
func OpenCodeRead(path string) Call { return Call{"read", object{"filePath": path}} }

// OpenCodeWrite calls OpenCode's write.
func OpenCodeWrite(path, text string) Call {
	return Call{"write", object{"filePath": path, "content": text}}
}

// OpenCodeEdit calls OpenCode's edit.
func OpenCodeEdit(path, from, to string) Call {
	return Call{"edit", object{"filePath": path, "oldString": from, "newString": to}}
}

// OpenCodeShell calls OpenCode's shell. A command's exit status does not fail the call.
func OpenCodeShell(command string) Call {
	return Call{"bash", object{"command": command, "description": "Run it"}}
}

// OpenCodeAgent starts a subagent, which takes the next steps up to one that ends its turn.
func OpenCodeAgent(task string) Call {
	return Call{"task", object{"subagent_type": "general", "description": "Delegate", "prompt": task}}
}

// Run plays the script in r, and fills in the session's Main and Shown. It fails
// the test unless the client asks for every step. It changes no settings.
func (o OpenCode) Run(r *Repo) *Session {
	r.t.Helper()
	exchanges := make(chan exchange)
	model := httptest.NewServer(opencodeAPI(exchanges))
	r.t.Cleanup(model.Close)
	if o.Serves {
		return o.serve(r, o.command(r, model.URL, "serve", "--hostname", "127.0.0.1", "--port", "0"), exchanges)
	}
	return serveTurns(r.t, "OpenCode", exchanges, o.Prompts, o.Steps, nil, func(turn int, prompt string) *exec.Cmd {
		if turn > 0 {
			return o.command(r, model.URL, "run", "--continue", prompt)
		}
		return o.command(r, model.URL, "run", "--title", "Test", prompt)
	})
}

// opencodeDir returns the directory that has the client's program, for a PATH.
func opencodeDir(r *Repo) string { return filepath.Dir(installedClient(r.t, "opencode", "opencode")) }

func (o OpenCode) command(r *Repo, url string, args ...string) *exec.Cmd {
	name := cmp.Or(o.Model, "scripted")
	cmd := r.Command(filepath.Join(opencodeDir(r), "opencode"), args...)
	for i, variable := range cmd.Env { // a refresh asks the client for its history
		if strings.HasPrefix(variable, "PATH=") {
			cmd.Env[i] += string(os.PathListSeparator) + opencodeDir(r)
		}
	}
	cmd.Env = append(cmd.Env, "npm_config_offline=true", // or it would try for the package of its plugins' types
		"OPENCODE_DISABLE_AUTOUPDATE=true", "OPENCODE_DISABLE_MODELS_FETCH=true", "OPENCODE_DISABLE_LSP_DOWNLOAD=true", "OPENCODE_DISABLE_DEFAULT_PLUGINS=true",
		"OPENCODE_CONFIG_CONTENT="+encode(object{
			"model": "mock/" + name, "enabled_providers": []string{"mock"}, "share": "disabled", "snapshot": false,
			"permission": object{"external_directory": "allow", "doom_loop": "allow"},
			"provider": object{"mock": object{
				"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": url + "/v1", "apiKey": "dummy"},
				"models": object{name: object{"limit": object{"context": 150_000, "output": 4000}}},
			}},
		}))
	return cmd
}

// serve prompts the client's server at the address that it prints, and ends it after the last step.
func (o OpenCode) serve(r *Repo, cmd *exec.Cmd, exchanges <-chan exchange) *Session {
	r.t.Helper()
	printed, stdout := io.Pipe()
	defer stdout.Close()
	go func() {
		for lines := bufio.NewScanner(printed); lines.Scan(); {
			if _, port, ok := strings.Cut(lines.Text(), "http://127.0.0.1:"); ok {
				promptOpenCode(r.t.Context(), "http://127.0.0.1:"+port, Claude{Prompts: o.Prompts}.prompts()[0])
			}
		}
	}()
	// The shell moves the address to the stream that [serve] leaves to its caller.
	shell := r.Command("sh", slices.Concat([]string{"-c", `exec "$@" >&2`, "sh"}, cmd.Args)...)
	shell.Env, shell.Stderr = cmd.Env, stdout
	end := Step{Hangs: true}.After(func() { check(r.t, shell.Process.Kill()) })
	out := serve(r.t, shell, exchanges, append(slices.Clone(o.Steps), end), nil)
	if len(out.Requests) <= len(o.Steps) {
		r.t.Fatalf("OpenCode asked for %d of %d steps\n%s", len(out.Requests), len(o.Steps), out.Requests)
	}
	return &Session{Main: out.Requests}
}

// promptOpenCode starts a session. A failure shows as a client that asks for nothing.
func promptOpenCode(ctx context.Context, url, prompt string) {
	post := func(path string, body object) (answer struct{ ID string }) {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, url+path, strings.NewReader(encode(body)))
		if err != nil {
			return answer
		}
		req.Header.Set("Content-Type", "application/json")
		if res, err := http.DefaultClient.Do(req); err == nil {
			_ = json.NewDecoder(res.Body).Decode(&answer)
			_ = res.Body.Close()
		}
		return answer
	}
	session := post("/session", object{"title": "Test"})
	post("/session/"+session.ID+"/prompt_async", object{"parts": []object{{"type": "text", "text": prompt}}})
}

// opencodeAPI answers by itself a request that offers no tools, which is for a title or a summary.
func opencodeAPI(exchanges chan<- exchange) http.Handler {
	scripted := modelAPI("POST /v1/chat/completions", func() modelRequest { return &opencodeRequest{} }, exchanges)
	var asides atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var req opencodeRequest
		if json.Unmarshal(body, &req) == nil && len(req.Tools) == 0 {
			req.send(w, apiReply{id: -int(asides.Add(1)), text: "Work is under way."})
			return
		}
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		scripted.ServeHTTP(w, r)
	})
}

// An opencodeRequest calls stet's tools by OpenCode's names for them.
type opencodeRequest struct{ chatRequest }

func (r *opencodeRequest) send(w http.ResponseWriter, a apiReply) {
	a.step.Calls = slices.Clone(a.step.Calls)
	for i, call := range a.step.Calls {
		a.step.Calls[i].Tool = strings.Replace(call.Tool, "mcp__stet__", "stet_", 1)
	}
	r.chatRequest.send(w, a)
}
