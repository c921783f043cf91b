package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Copilot is the script of one headless session of GitHub Copilot CLI, in its
// offline mode. The client trusts the repository and approves every call that no hook denies.
type Copilot struct {
	// Prompts are the person's turns; each after the first resumes the session.
	// The default is a single turn.
	Prompts []string
	// Steps answer every request in order, a subagent's too, but not a
	// compaction's. When they run out the model ends each turn.
	Steps []Step
	// Args are added to the client's command line.
	Args []string
	// Untrusted leaves the folder untrusted.
	Untrusted bool
	// Allow, if set, is the only tool or MCP server that is approved.
	Allow string
	// Patches names a model whose only way to edit is [CopilotPatch].
	Patches bool
}

// CopilotRead calls Copilot's view.
func CopilotRead(path string) Call { return Call{"view", object{"path": path}} }

// CopilotWrite calls Copilot's create.
func CopilotWrite(path, text string) Call {
	return Call{"create", object{"path": path, "file_text": text}}
}

// CopilotEdit calls Copilot's edit.
func CopilotEdit(path, from, to string) Call {
	return Call{"edit", object{"path": path, "old_str": from, "new_str": to}}
}

// CopilotPatch calls Copilot's apply_patch with the lines between a patch's first and last.
func CopilotPatch(lines ...string) Call {
	return Call{"apply_patch", object{freeform: "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch\n"}}
}

// freeform is the key of a call's input that is sent as bare text.
const freeform = "(freeform)"

// CopilotShell calls Copilot's shell. A command's exit status does not fail the call.
func CopilotShell(command string) Call {
	return Call{"bash", object{"command": command, "description": "Run it"}}
}

// CopilotAgent starts a subagent, which takes the next steps up to one with no calls.
func CopilotAgent(task string) Call {
	return Call{"task", object{"agent_type": "general-purpose", "name": "part", "description": "Do a part", "prompt": task, "mode": "sync"}}
}

// Run plays the script in r, and fills in the session's Main and Shown. It fails
// the test unless the client asks for every step and exits cleanly. It replaces the person's config.json.
func (c Copilot) Run(r *Repo) *Session {
	r.t.Helper()
	command, exchanges := c.prepare(r)
	return serveTurns(r.t, "Copilot CLI", exchanges, c.Prompts, c.Steps, nil, func(turn int, prompt string) *exec.Cmd {
		if turn > 0 {
			return command("--continue", "--prompt", prompt)
		}
		return command("--prompt", prompt)
	})
}

// prepare sets the client up, and starts the model that it will ask.
func (c Copilot) prepare(r *Repo) (command func(args ...string) *exec.Cmd, _ <-chan exchange) {
	t := r.t
	t.Helper()
	program := installedClient(t, "copilot", "copilot")
	exchanges := make(chan exchange)
	model := httptest.NewServer(copilotAPI(exchanges))
	t.Cleanup(model.Close)
	trusted, name := []string{r.Root}, "claude-sonnet-4.5" // the name chooses the tools
	if c.Untrusted {
		trusted = []string{}
	}
	if c.Patches {
		name = "gpt-5.4"
	}
	r.WriteHome(".copilot/config.json", encode(object{"trustedFolders": trusted}))
	approval := "--allow-all-tools"
	if c.Allow != "" {
		approval = "--allow-tool=" + c.Allow
	}
	cache := copilotCache(r, program)

	return func(more ...string) *exec.Cmd {
		cmd := r.Command(program, slices.Concat([]string{approval}, c.Args, more)...)
		cmd.Env = append(cmd.Env, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "XDG_CACHE_HOME="+cache,
			"COPILOT_PROVIDER_BASE_URL="+model.URL+"/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL="+name)
		return cmd
	}, exchanges
}

var unpackCopilot sync.Once

// copilotCache returns a cache for all tests, since the client takes seconds to unpack itself into a new one.
func copilotCache(r *Repo, program string) string {
	dir := filepath.Join(filepath.Dir(binDir), "copilot-cache")
	unpackCopilot.Do(func() {
		cmd := r.Command(program, "--help")
		cmd.Env = append(cmd.Env, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "XDG_CACHE_HOME="+dir)
		check(r.t, cmd.Run())
	})
	return dir
}

// copilotAPI answers a request for a summary itself, since the client makes that in the background.
func copilotAPI(exchanges chan<- exchange) http.Handler {
	scripted := modelAPI("POST /v1/chat/completions", func() modelRequest { return &chatRequest{} }, exchanges)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var req chatRequest
		if json.Unmarshal(body, &req) == nil && req.ToolChoice == "none" {
			req.send(w, apiReply{text: "Work is under way."})
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		scripted.ServeHTTP(w, r)
	})
}

// A chatRequest is as much of the Chat Completions API as Copilot CLI needs.
type chatRequest struct {
	Model      string
	Stream     bool
	ToolChoice any `json:"tool_choice"`
	Messages   []struct {
		Role    string
		Content any // a string, or a list of parts
	}
	Tools []struct{ Function struct{ Name string } }
}

func (r *chatRequest) summarize() (req Request) {
	for _, tool := range r.Tools {
		req.Tools = append(req.Tools, tool.Function.Name)
	}
	for _, m := range r.Messages {
		if m.Role == "assistant" {
			req.Results = nil
			continue
		}
		text, whole := m.Content.(string)
		if !whole {
			text = encode(m.Content)
		}
		req.Text += text + "\n"
		if m.Role == "tool" { // the API has no field for a failure
			req.Results = append(req.Results, Result{Text: text, Failed: strings.HasPrefix(text, "Denied by")})
		}
	}
	return req
}

func (r *chatRequest) send(w http.ResponseWriter, a apiReply) {
	message, finish := object{"role": "assistant", "content": a.text}, "stop"
	var calls []object
	for i, call := range a.step.Calls {
		kind, name := "function", strings.Replace(call.Tool, "mcp__stet__", "stet-", 1)
		made := object{"name": name, "arguments": encode(call.Input)}
		if text, bare := call.Input[freeform]; bare {
			kind, made = "custom", object{"name": name, "input": text}
		}
		calls = append(calls, object{"index": i, "id": fmt.Sprintf("call_%d_%d", a.id, i), "type": kind, kind: made})
	}
	tokens := 100
	if a.step.FillsContext {
		tokens = 190_000
	}
	if len(calls) > 0 {
		message, finish = object{"role": "assistant", "content": "", "tool_calls": calls}, "tool_calls"
	}
	reply := func(kind, key string) string {
		return encode(object{
			"id": fmt.Sprint("chat_", a.id), "object": kind, "created": 0, "model": r.Model,
			"choices": []object{{"index": 0, "finish_reason": finish, key: message}},
			"usage":   object{"prompt_tokens": tokens, "completion_tokens": 10, "total_tokens": tokens + 10},
		})
	}
	if r.Stream {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", reply("chat.completion.chunk", "delta"))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprint(w, reply("chat.completion", "message"))
}
