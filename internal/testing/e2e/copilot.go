package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
)

// Copilot is the script of one headless turn of GitHub Copilot CLI, in its
// offline mode. The client trusts the repository and approves every call that no
// hook denies. stet does not wire it, but it runs what stet wires for Claude Code.
type Copilot struct {
	Prompt string
	// Steps answer every request in order. When they run out the model ends the turn.
	Steps []Step
	// Args are added to the client's command line.
	Args []string
}

// CopilotRead calls Copilot's view.
func CopilotRead(path string) Call { return Call{"view", object{"path": path}} }

// CopilotWrite calls Copilot's create.
func CopilotWrite(path, text string) Call {
	return Call{"create", object{"path": path, "file_text": text}}
}

// Run plays the script in r, and fills in the session's Main and Shown. It fails
// the test unless the client asks for every step and exits cleanly.
func (c Copilot) Run(r *Repo) *Session {
	t := r.t
	t.Helper()
	program := installedClient(t, "copilot", "copilot")
	exchanges := make(chan exchange)
	model := httptest.NewServer(modelAPI("POST /v1/chat/completions", func() modelRequest { return &chatRequest{} }, exchanges))
	t.Cleanup(model.Close)
	r.WriteHome(".copilot/config.json", encode(object{"trustedFolders": []string{r.Root}}))

	return serveTurns(t, "Copilot CLI", exchanges, []string{c.Prompt}, c.Steps, nil, func(_ int, prompt string) *exec.Cmd {
		cmd := r.Command(program, slices.Concat([]string{"--allow-all-tools", "--prompt", prompt}, c.Args)...)
		cmd.Env = append(cmd.Env, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
			"COPILOT_PROVIDER_BASE_URL="+model.URL+"/v1", "COPILOT_PROVIDER_API_KEY=dummy",
			"COPILOT_MODEL=claude-sonnet-4.5") // the name chooses the tools
		return cmd
	})
}

// A chatRequest is as much of the Chat Completions API as Copilot CLI needs.
type chatRequest struct {
	Model    string
	Stream   bool
	Messages []struct {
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
		calls = append(calls, object{
			"index": i, "id": fmt.Sprintf("call_%d_%d", a.id, i), "type": "function",
			"function": object{"name": call.Tool, "arguments": encode(call.Input)},
		})
	}
	if len(calls) > 0 {
		message, finish = object{"role": "assistant", "content": "", "tool_calls": calls}, "tool_calls"
	}
	reply := func(kind, key string) string {
		return encode(object{
			"id": fmt.Sprint("chat_", a.id), "object": kind, "created": 0, "model": r.Model,
			"choices": []object{{"index": 0, "finish_reason": finish, key: message}},
			"usage":   object{"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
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
