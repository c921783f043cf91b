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

// messagesAPI hands each request to exchanges and sends the reply that comes back.
func messagesAPI(exchanges chan<- exchange) http.Handler {
	return modelAPI("POST /v1/messages", func() modelRequest { return &apiRequest{} }, exchanges)
}

func (r *apiRequest) send(w http.ResponseWriter, a apiReply) {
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
		"model": r.Model, "content": blocks, "stop_reason": stop, "usage": usage,
	}
	if !r.Stream {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(message)
		return
	}

	emit := eventStream(w)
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
