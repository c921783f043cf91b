package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// This file speaks as much of the Gemini API as Gemini CLI needs from a model.

type geminiRequest struct {
	SystemInstruction geminiContent
	Contents          []geminiContent
	Tools             []struct{ FunctionDeclarations []struct{ Name string } }
}

type geminiContent struct {
	Role  string
	Parts []struct {
		Text             string
		FunctionCall     *struct{ ID string }
		FunctionResponse *struct {
			ID       string
			Response struct{ Output, Error string }
		}
	}
}

// geminiAPI hands the agents' requests to exchanges. The client's housekeeping requests
// get a stock reply, and compacted is called for each summary that it asks for.
func geminiAPI(exchanges chan<- exchange, compacted func()) http.Handler {
	agents := modelAPI("POST /", func() modelRequest { return &geminiRequest{} }, exchanges)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ":streamGenerateContent") {
			agents.ServeHTTP(w, r)
			return
		}
		var req geminiRequest
		_ = json.NewDecoder(r.Body).Decode(&req) // a count of tokens has another form
		text := "{}"
		if asked := req.summarize().Text; strings.Contains(asked, "<state_snapshot>") {
			text = "<state_snapshot>Work is under way.</state_snapshot>"
			if !strings.Contains(asked, "Critically evaluate") { // it has each summary checked
				compacted()
			}
		}
		reply := geminiReply([]object{{"text": text}}, 100)
		reply["totalTokens"] = 100
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(reply)
	})
}

func (r *geminiRequest) summarize() (req Request) {
	for _, group := range r.Tools {
		for _, tool := range group.FunctionDeclarations {
			req.Tools = append(req.Tools, tool.Name)
		}
	}
	var calls []string
	for _, c := range append([]geminiContent{r.SystemInstruction}, r.Contents...) {
		if c.Role == "model" {
			calls, req.Results = nil, nil
		}
		for _, part := range c.Parts {
			switch answer := part.FunctionResponse; {
			case part.FunctionCall != nil:
				calls, req.Results = append(calls, part.FunctionCall.ID), append(req.Results, Result{})
			case answer != nil:
				text := strings.TrimSpace(answer.Response.Output + answer.Response.Error)
				req.Text += text + "\n"
				if i := slices.Index(calls, answer.ID); i >= 0 {
					req.Results[i] = Result{Text: text, Failed: answer.Response.Error != ""}
				}
			case c.Role != "model":
				req.Text += part.Text + "\n"
			}
		}
	}
	return req
}

func (r *geminiRequest) send(w http.ResponseWriter, a apiReply) {
	var parts []object
	for i, call := range a.step.Calls {
		name := strings.Replace(call.Tool, "mcp__stet__", "mcp_stet_", 1)
		parts = append(parts, object{"functionCall": object{"id": fmt.Sprintf("call_%d_%d", a.id, i), "name": name, "args": call.Input}})
	}
	if len(parts) == 0 {
		parts = []object{{"text": a.text}}
	}
	tokens := 100
	if a.step.FillsContext {
		tokens = 900_000
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, "data: %s\n\n", encode(geminiReply(parts, tokens)))
}

func geminiReply(parts []object, tokens int) object {
	return object{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": tokens, "candidatesTokenCount": 10, "totalTokenCount": tokens + 10},
	}
}
