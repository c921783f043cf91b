package e2e

import (
	"cmp"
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
	// results of the last step. It takes one prompt. The person picks the first
	// answer to any question, and the session's Shown has the toasts.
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
