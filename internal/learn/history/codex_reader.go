package history

import (
	"regexp"
	"strings"

	"stet/internal/client"
	"stet/internal/jsonpick"
	"stet/internal/machinetext"
)

var codexFormat = format{
	roots: func() []string { return installedSubdirs(client.Codex, "sessions", "archived_sessions") },
	recognises: func(line jsonpick.Object) bool {
		kind := line.String("type")
		return line.Raw("payload") != nil && (kind == "session_meta" || kind == "event_msg" || kind == "response_item")
	},
	reader: func(t *transcript) func([]byte) { return (&codexReader{transcript: t}).read },
}

// codexPatched finds the files of a patch, which may be quoted inside JSON or a script.
var codexPatched = regexp.MustCompile(`\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\n"]+?)(?:\r?\n|\\+n|"|$)`)

// A codexReader reads both forms of rollout: the older has an event for each
// kind of message, and the current one wraps each as a completed item.
type codexReader struct {
	*transcript
	lastForm string // of the person's last message, until the assistant answers
	// The call to the question tool whose output is still to come.
	askID, asked string
}

func (r *codexReader) read(line []byte) {
	head := line[:min(len(line), 200)]
	if r.askID == "" && containsFast(head, `"type":"function_call_output"`, 16) || containsFast(head, `"type":"custom_tool_call_output"`, 14) ||
		containsFast(head, `"type":"token_count"`, 10) || containsFast(head, `"type":"reasoning"`, 16) {
		return
	}
	record, err := jsonpick.Parse(line)
	if err != nil {
		return
	}
	payload := record.Object("payload")
	switch record.String("type") {
	case "session_meta":
		source := payload.String("thread_source")
		r.Subagent = r.Subagent || source != "" && source != "user" || payload.Object("source").Raw("subagent") != nil
		fallthrough
	case "turn_context":
		if dir := payload.String("cwd"); dir != "" {
			r.dir = dir
		}
	case "event_msg":
		r.event(payload, record.String("timestamp"))
	case "response_item":
		if id := payload.String("call_id"); payload.String("name") == "request_user_input" {
			r.askID = strings.Clone(id)
			r.asked = strings.Clone(payload.String("arguments"))
		} else if id != "" && id == r.askID {
			input, _ := jsonpick.Parse([]byte(r.asked))
			r.addAnswers(id, record.String("timestamp"), client.CodexQuestions(input, payload.String("output")))
			r.askID = ""
		}
		if call := payload.String("arguments") + payload.String("input"); strings.Contains(call, "*** Begin Patch") {
			for _, match := range codexPatched.FindAllStringSubmatch(call, maxTurnFiles) {
				r.addFile(strings.Clone(strings.TrimSpace(match[1])))
			}
		}
	}
}

func (r *codexReader) event(payload jsonpick.Object, at string) {
	switch payload.String("type") {
	case "user_message":
		r.user("event", "", at, payload.String("message"))
	case "agent_message":
		r.lastReply = payload.String("message")
		r.lastForm = ""
	case "turn_aborted":
		r.interrupted = payload.String("reason") == "interrupted"
	case "item_completed":
		switch item := payload.Object("item"); item.String("type") {
		case "UserMessage":
			r.user("item", item.String("id"), at, codexText(item))
		case "AgentMessage":
			r.lastReply = codexText(item)
			r.lastForm = ""
		case "FileChange":
			for _, file := range item.Object("changes").Keys() {
				r.addFile(file)
			}
		}
	}
}

func (r *codexReader) user(form, id, at, text string) {
	text = machinetext.Typed(r.Assistant, text)
	if n := len(r.Turns); n > 0 && r.lastForm != "" && r.lastForm != form && r.Turns[n-1].Text == safeExcerpt(text, maxTurnText) {
		r.lastForm = "" // one message, written in both forms
		return
	}
	r.lastForm = form
	r.addTurn(Typed, id, at, text)
}

func codexText(item jsonpick.Object) string {
	var texts []string
	for _, part := range item.Objects("content") {
		texts = append(texts, part.String("text"))
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}
