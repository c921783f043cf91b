package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// This file speaks as much of the Messages API as a client needs from a model.

type apiRequest struct {
	Model    string
	Stream   bool
	System   content
	Tools    []struct{ Name string }
	Messages []struct {
		Role    string
		Content content
	}
}

// content is a list of blocks, or a string that stands for one text block.
type content []block

type block struct {
	Type      string
	Text      string
	ID        string
	ToolUseID string `json:"tool_use_id"`
	IsError   bool   `json:"is_error"`
	Content   content
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) String() string {
	var b strings.Builder
	for _, part := range c {
		fmt.Fprintln(&b, part.Text+part.Content.String())
	}
	return b.String()
}

// userTurns returns the text of each message in the user's role.
func (r *apiRequest) userTurns() []string {
	var turns []string
	for _, m := range r.Messages {
		if m.Role == "user" {
			turns = append(turns, m.Content.String())
		}
	}
	return turns
}

func (r *apiRequest) summarize() Request {
	req := Request{Text: r.System.String()}
	for _, tool := range r.Tools {
		req.Tools = append(req.Tools, tool.Name)
	}
	var calls []string
	for _, m := range r.Messages {
		if m.Role == "assistant" {
			calls = nil
			for _, b := range m.Content {
				if b.Type == "tool_use" {
					calls = append(calls, b.ID)
				}
			}
			req.Results = make([]Result, len(calls))
			continue
		}
		req.Text += m.Content.String()
		for _, b := range m.Content {
			if i := slices.Index(calls, b.ToolUseID); i >= 0 {
				req.Results[i] = Result{Text: strings.TrimSpace(b.Content.String()), Failed: b.IsError}
			}
		}
	}
	return req
}

// An exchange is a request that waits for the test to choose the reply.
type exchange struct {
	request *apiRequest
	reply   chan<- apiReply
}

type apiReply struct {
	id   int
	text string // said when the step has no calls
	step Step
}

// messagesAPI hands each request to exchanges and sends the reply that comes back.
func messagesAPI(exchanges chan<- exchange) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", func(w http.ResponseWriter, r *http.Request) {
		var req apiRequest
		if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		replies := make(chan apiReply, 1)
		select {
		case exchanges <- exchange{&req, replies}:
		case <-r.Context().Done():
			return
		}
		select {
		case reply := <-replies:
			reply.send(w, &req)
		case <-r.Context().Done():
		}
	})
	return mux
}

type object = map[string]any

func (a apiReply) send(w http.ResponseWriter, req *apiRequest) {
	blocks, stop := []object{{"type": "text", "text": a.text}}, "end_turn"
	if len(a.step.Calls) > 0 {
		blocks, stop = nil, "tool_use"
	}
	for i, call := range a.step.Calls {
		id := fmt.Sprintf("toolu_%d_%d", a.id, i)
		blocks = append(blocks, object{"type": "tool_use", "id": id, "name": call.Tool, "input": call.Input})
	}
	usage := object{"input_tokens": 100, "output_tokens": 10}
	if a.step.FillsContext {
		usage["input_tokens"] = 990_000
	}
	message := object{
		"id": fmt.Sprintf("msg_%d", a.id), "type": "message", "role": "assistant",
		"model": req.Model, "content": blocks, "stop_reason": stop, "usage": usage,
	}
	if !req.Stream {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(message)
		return
	}

	w.Header().Set("Content-Type", "text/event-stream")
	emit := func(kind string, event object) {
		event["type"] = kind
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(event))
	}
	message["content"], message["stop_reason"] = []object{}, nil
	emit("message_start", object{"message": message})
	for i, b := range blocks {
		var delta object
		if b["type"] == "text" {
			delta, b["text"] = object{"type": "text_delta", "text": b["text"]}, ""
		} else {
			delta, b["input"] = object{"type": "input_json_delta", "partial_json": encode(b["input"])}, object{}
		}
		emit("content_block_start", object{"index": i, "content_block": b})
		emit("content_block_delta", object{"index": i, "delta": delta})
		emit("content_block_stop", object{"index": i})
	}
	emit("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	emit("message_stop", object{})
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // a script holds a value that JSON cannot
	}
	return string(data)
}
