package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// This file speaks as much of the Responses API as Codex needs from a model.

type responsesRequest struct {
	Instructions string
	Text         struct{ Format any } // set where the client wants JSON for itself, such as a title
	Tools        []responsesTool
	Input        []struct {
		Type, Role      string
		CallID          string `json:"call_id"`
		Content, Output content
		Tools           []responsesTool
	}
}

// A responsesTool is a tool or a namespace of them.
type responsesTool struct {
	Type, Name string
	Tools      []responsesTool
}

func responsesAPI(exchanges chan<- exchange) http.Handler {
	return modelAPI("POST /v1/responses", func() modelRequest { return &responsesRequest{} }, exchanges)
}

func toolNames(tools []responsesTool) []string {
	var names []string
	for _, tool := range tools {
		switch {
		case tool.Type == "namespace":
			names = append(names, toolNames(tool.Tools)...)
		case tool.Name == "": // built in, such as web_search
			names = append(names, tool.Type)
		default:
			names = append(names, tool.Name)
		}
	}
	return names
}

func (r *responsesRequest) summarize() Request {
	req := Request{Text: r.Instructions, Tools: toolNames(r.Tools)}
	var calls []string
	inBatch := false
	for _, item := range r.Input {
		isCall := item.Type == "custom_tool_call"
		if item.Role == "assistant" || isCall && !inBatch {
			calls, req.Results = nil, nil
		}
		inBatch = isCall
		switch {
		case isCall:
			calls, req.Results = append(calls, item.CallID), append(req.Results, Result{})
		case item.Role != "assistant":
			req.Tools = append(req.Tools, toolNames(item.Tools)...)
			req.Text += item.Content.String() + item.Output.String()
			if i := slices.Index(calls, item.CallID); i >= 0 {
				text := strings.TrimSpace(item.Output.String())
				req.Results[i] = Result{Text: text, Failed: !strings.HasPrefix(text, "Script completed")}
			}
		}
	}
	return req
}

func (r *responsesRequest) send(w http.ResponseWriter, a apiReply) {
	emit, id := eventStream(w), fmt.Sprintf("resp_%d", a.id)
	emit("response.created", object{"response": object{"id": id}})
	if len(a.step.Calls) == 0 {
		emit("response.output_item.done", object{"item": object{
			"type": "message", "role": "assistant", "id": fmt.Sprintf("msg_%d", a.id),
			"content": []object{{"type": "output_text", "text": a.text}},
		}})
	}
	for i, call := range a.step.Calls {
		item := object{"type": "custom_tool_call", "name": "exec", "input": call.script()}
		if strings.HasSuffix(call.Tool, "_agent") { // a script cannot reach these
			item = object{"type": "function_call", "namespace": "collaboration", "name": call.Tool, "arguments": encode(call.Input)}
		}
		if call.Tool == "request_user_input" {
			item = object{"type": "function_call", "name": call.Tool, "arguments": encode(call.Input)}
		}
		item["call_id"] = fmt.Sprintf("call_%d_%d", a.id, i)
		emit("response.output_item.done", object{"item": item})
	}
	tokens := 100
	if a.step.FillsContext {
		tokens = 990_000
	}
	usage := object{"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}
	emit("response.completed", object{"response": object{"id": id, "usage": usage}})
}

// script returns the call as JavaScript, through which Codex's models reach their tools.
func (c Call) script() string {
	var input any = c.Input
	switch c.Tool {
	case "exec":
		return fmt.Sprint(c.Input["input"])
	case "apply_patch":
		input = c.Input["input"]
	}
	return fmt.Sprintf("text(await tools.%s(%s))", c.Tool, encode(input))
}
