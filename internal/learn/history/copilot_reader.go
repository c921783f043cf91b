package history

import (
	"bytes"
	"cmp"
	"strings"

	"stet/internal/client"
	"stet/internal/jsonpick"
)

var copilotFormat = format{
	roots: func() []string { return installedSubdirs(client.Copilot, "session-state") },
	recognises: func(line jsonpick.Object) bool {
		kind := line.String("type")
		return line.Raw("data") != nil && (kind == "session.start" || kind == "user.message")
	},
	reader: func(t *transcript) func([]byte) { return (&copilotReader{transcript: t}).read },
}

// A copilotReader reads a session's events, among which are those of its subagents.
type copilotReader struct {
	*transcript
	// hookReason is what a hook last gave as a reason to go on. The client records it as the person's next message.
	hookReason string
	// The call to the question tool whose output is still to come.
	askID, asked string
}

func (r *copilotReader) read(line []byte) {
	if r.askID == "" && bytes.HasPrefix(line, []byte(`{"type":"tool.`)) || bytes.HasPrefix(line, []byte(`{"type":"system.`)) || bytes.HasPrefix(line, []byte(`{"type":"hook.start"`)) {
		return
	}
	event, err := jsonpick.Parse(line)
	if err != nil {
		return
	}
	data, bySubagent := event.Object("data"), event.String("agentId") != ""
	switch kind := event.String("type"); {
	case kind == "assistant.message":
		r.calls(data.Objects("toolRequests"))
		if text := data.String("content"); text != "" && !bySubagent {
			r.lastReply = text
		}
	case kind == "tool.execution_complete" && data.String("toolCallId") == r.askID:
		input, _ := jsonpick.Parse([]byte(r.asked))
		output, _, _ := strings.Cut(data.Object("result").String("content"), "\n\nTool \"ask_user\" succeeded.") // and then what hooks added
		r.addAnswers(r.askID, event.String("timestamp"), client.CopilotQuestions(input, output))
		r.askID = ""
	case bySubagent:
		r.sawSubagent = true
	case kind == "session.start" || kind == "session.resume":
		r.dir = cmp.Or(data.Object("context").String("cwd"), r.dir)
	case kind == "abort":
		r.interrupted = true
	case kind == "hook.end" && data.String("hookType") == "agentStop":
		r.hookReason = data.Object("output").String("reason")
	case kind == "user.message":
		text, source := data.String("content"), data.String("source")
		if (source == "" || source == "user") && text != r.hookReason {
			r.addTurn(Typed, event.String("id"), event.String("timestamp"), text)
		}
		r.hookReason = ""
	}
}

func (r *copilotReader) calls(requests []jsonpick.Object) {
	for _, call := range requests {
		switch call.String("name") {
		case "ask_user":
			r.askID = strings.Clone(call.String("toolCallId"))
			r.asked = string(call.Raw("arguments"))
		case "create", "edit":
			r.addFile(call.Object("arguments").String("path"))
		case "apply_patch": // in Codex's format
			for _, match := range codexPatched.FindAllStringSubmatch(string(call.Raw("arguments")), maxTurnFiles) {
				r.addFile(strings.Clone(strings.TrimSpace(strings.ReplaceAll(match[1], `\\`, `\`))))
			}
		}
	}
}
