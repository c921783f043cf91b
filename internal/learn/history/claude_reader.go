package history

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"stet/internal/client"
	"stet/internal/jsonpick"
	"stet/internal/machinetext"
)

var claudeFormat = format{
	roots: func() []string { return installedSubdirs(client.Claude, "projects") },
	recognises: func(line jsonpick.Object) bool {
		kind := line.String("type")
		return kind == "queue-operation" || (kind == "user" || kind == "assistant") && line.Raw("message") != nil
	},
	reader: func(t *transcript) func([]byte) { return claudeReader{t}.read },
}

var claudeSlashCommand = regexp.MustCompile(`^/[\w:-]+(\s|$)`)

type claudeReader struct{ *transcript }

func (r claudeReader) read(line []byte) {
	if claudeSkips(line) {
		return
	}
	record, err := jsonpick.Parse(line)
	if err != nil {
		return
	}
	if record.Bool("isSidechain") {
		r.sawSubagent = true
		return
	}
	switch record.String("type") {
	case "assistant":
		r.trackDir(record)
		r.assistant(record.Object("message"))
	case "user":
		origin := record.Object("origin").String("kind")
		if !record.Bool("isMeta") && !record.Bool("isCompactSummary") && (origin == "" || origin == "human") {
			r.trackDir(record)
			r.user(record)
		}
	case "queue-operation":
		r.queue(record)
	}
}

// claudeSkips recognises, without parsing them, the lines of progress, thinking, tool calls and output
// that make up most of a history. Quotes inside a JSON string are escaped, so the person's words
// cannot match.
func claudeSkips(line []byte) bool {
	head := line[:min(len(line), 640)]
	if containsFast(head, `"type":"progress"`, 2) {
		return true
	}
	if containsFast(head, `"type":"tool_result"`, 12) {
		return !containsFast(line, `"text"`, 3) && !containsFast(line, "want to proceed", 0) && !containsFast(line, `"answers":{`, 4)
	}
	working := containsFast(head, `[{"type":"tool_use"`, 0) || containsFast(head, `[{"type":"thinking"`, 0)
	return working && containsFast(head, `"role":"assistant"`, 3) &&
		!containsFast(line, `"Write"`, 1) && !containsFast(line, `Edit"`, 0) && !containsFast(line, `"text"`, 3)
}

func (r claudeReader) trackDir(record jsonpick.Object) {
	if dir := record.String("cwd"); dir != "" {
		r.dir = dir
	}
}

func (r claudeReader) assistant(message jsonpick.Object) {
	if text := message.String("content"); text != "" {
		r.lastReply = text
	}
	for _, block := range message.Objects("content") {
		if text := strings.TrimSpace(block.String("text")); text != "" {
			r.lastReply = text
		}
		switch block.String("name") {
		case "Edit", "MultiEdit", "Write":
			r.addFile(block.Object("input").String("file_path"))
		case "NotebookEdit":
			r.addFile(block.Object("input").String("notebook_path"))
		}
	}
}

func (r claudeReader) user(record jsonpick.Object) {
	id, at := record.String("uuid"), record.String("timestamp")
	answers := record.Object("toolUseResult").Object("answers")
	for i, question := range answers.Keys() {
		r.lastReply = question
		r.addTurn(Answered, id+"/"+strconv.Itoa(i), at, strings.Join(jsonpick.Strings(answers.Raw(question)), ", "))
	}
	message, channel := record.Object("message"), Typed
	var words []string
	for _, block := range message.Objects("content") {
		if block.String("type") != "tool_result" {
			continue
		}
		if channel == Typed {
			channel = Attached
		}
		if said, refused := claudeRefusal(block); said != "" {
			channel = Rejection
			words = append(words, said)
		} else if refused {
			r.interrupted = true
		}
	}
	for _, text := range claudeTexts(message) {
		r.interrupted = r.interrupted || strings.HasPrefix(text, machinetext.ClaudeInterrupt)
		text = machinetext.Typed(r.Assistant, text)
		if text != "" && (channel == Typed || text[0] != '<') {
			words = append(words, text)
		}
	}
	if text := strings.Join(words, "\n"); text != "" {
		r.unqueue(text)
		r.addTurn(channel, id, at, text)
	}
}

// claudeRefusal reports whether a result is the person's refusal, and what they said.
func claudeRefusal(result jsonpick.Object) (said string, refused bool) {
	raw := result.Raw("content")
	if !bytes.Contains(raw[:min(len(raw), 120)], []byte("want to proceed")) {
		return "", false
	}
	text := strings.Join(claudeTexts(result), "\n")
	if !strings.HasPrefix(text, "The user doesn't want to proceed") {
		return "", false
	}
	_, said, _ = strings.Cut(text, "the user said:")
	said, _, _ = strings.Cut(said, "<system-reminder>")
	said, _, _ = strings.Cut(said, "\n\nNote: The user's next message")
	return strings.TrimSpace(said), true
}

// claudeTexts returns the texts in the "content" of a message, a tool result or a queue operation.
func claudeTexts(holder jsonpick.Object) (texts []string) {
	add := func(text string) {
		text = strings.TrimSpace(text)
		if text != "" {
			texts = append(texts, text)
		}
	}
	add(holder.String("content"))
	for _, block := range holder.Objects("content") {
		if block.String("type") == "text" {
			add(block.String("text"))
		}
	}
	return texts
}

func (r claudeReader) queue(record jsonpick.Object) {
	text := machinetext.Typed(r.Assistant, strings.Join(claudeTexts(record), "\n"))
	switch record.String("operation") {
	case "enqueue":
		if !claudeSlashCommand.MatchString(text) {
			r.addTurn(Queued, "", record.String("timestamp"), text)
		}
	case "popAll": // taken back into the editor
		r.unqueue(text)
	}
}

// unqueue removes the recent queued messages that text repeats, so that a message counts once when it
// is queued and then sent.
func (r claudeReader) unqueue(text string) {
	const lookBack = 8
	for i, oldest := len(r.Turns)-1, max(0, len(r.Turns)-lookBack); i >= oldest; i-- {
		if queued := r.Turns[i]; queued.Channel == Queued && queued.repeatedIn(safeExcerpt(text, maxTurnText)) {
			for _, file := range queued.Files {
				r.addFile(file)
			}
			r.interrupted = r.interrupted || queued.Interrupted
			r.Turns = slices.Delete(r.Turns, i, i+1)
		}
	}
}
