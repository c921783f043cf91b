package history

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/client"
	"stet/internal/jsonpick"
	"stet/internal/machinetext"
	"stet/internal/safefile"
)

var geminiFormat = format{
	roots:      geminiRoots,
	recognises: func(line jsonpick.Object) bool { return line.Raw("sessionId") != nil && line.Raw("projectHash") != nil },
	reader: func(t *transcript) func([]byte) {
		root, _ := safefile.Read(filepath.Join(t.Path, "..", "..", ".project_root"), 8<<10)
		t.dir = strings.TrimSpace(string(root))
		return (&geminiReader{transcript: t}).read
	},
}

// geminiRoots leaves out the logs and tool output that lie beside each project's chats.
func geminiRoots() (roots []string) {
	dir := installedDir(client.Gemini)
	if dir == "" {
		return nil
	}
	projects, _ := os.ReadDir(filepath.Join(dir, "tmp"))
	for _, project := range projects {
		if !project.Type().IsRegular() {
			roots = append(roots, filepath.Join(dir, "tmp", project.Name(), "chats"))
		}
	}
	return roots
}

// A geminiReader reads a log of edits to a chat. A message is written again as
// it grows. A compaction writes a summary and the turns that it keeps under new
// ids, and then a patch that removes the old ones; any other message is followed
// by a $set.
type geminiReader struct {
	*transcript
	confirmedTurns    int  // how many turns are known not to be copies made by a compaction
	hasDisplayContent bool // this version also records the prompt as typed, when it adds to one
}

func (r *geminiReader) read(line []byte) {
	record, err := jsonpick.Parse(line)
	if err != nil {
		return
	}
	switch kind := record.String("type"); {
	case record.String("kind") == "subagent":
		r.Subagent = true
	case record.Raw("$set") != nil:
		r.confirmedTurns = len(r.Turns)
	case record.Object("$patch").Raw("removeIds") != nil && len(r.Turns) > r.confirmedTurns:
		r.files, r.Turns = r.Turns[r.confirmedTurns].Files, r.Turns[:r.confirmedTurns]
	case kind == "user":
		r.user(record)
	case kind == "gemini":
		if said := record.String("content"); said != "" { // in a compaction's copy, the content is a list
			r.lastReply = said
		}
		for _, call := range record.Objects("toolCalls") {
			if name := call.String("name"); name == "write_file" || name == "replace" {
				r.addFile(call.Object("args").String("file_path"))
			} else if name == "ask_user" {
				for _, result := range call.Objects("result") {
					output := result.Object("functionResponse").Object("response").String("output")
					output, _, _ = strings.Cut(output, "\n") // a hook's context may follow
					r.addAnswers(call.String("id"), call.String("timestamp"), client.GeminiQuestions(call.Object("args"), output))
				}
			}
		}
	case kind == "info" && record.String("content") == "Request cancelled.":
		r.interrupted = true
	}
}

func (r *geminiReader) user(record jsonpick.Object) {
	id, at := record.String("id"), record.String("timestamp")
	sent, hasHookContext, hasToolResult := geminiText(record, "content")
	if _, dirs, ok := strings.Cut(sent, "**Workspace Directories:**\n  - "); ok && r.dir == "" {
		dir, _, _ := strings.Cut(dirs, "\n")
		r.dir = strings.Clone(dir)
	}
	channel, text := Typed, machinetext.Typed(r.Assistant, sent)
	shown, _, _ := geminiText(record, "displayContent")
	shown = machinetext.Typed(r.Assistant, shown)
	// Another hook's reason to go on is sent as a prompt, but shown as the one before it or not at all.
	switch hint, isSteering := strings.CutPrefix(text, "User steering update:\n<user_input>"); {
	case isSteering:
		channel = Queued
		text, _, _ = strings.Cut(hint, "</user_input>")
	case hasToolResult, shown == "" && hasHookContext && r.hasDisplayContent:
		return
	case shown != "" && shown != text:
		if n := len(r.Turns); text == "" || shown[0] == '/' || n > 0 && r.Turns[n-1].Text == safeExcerpt(shown, maxTurnText) {
			return
		}
		text = shown
	}
	r.hasDisplayContent = r.hasDisplayContent || shown != ""
	if i := slices.IndexFunc(r.Turns, func(t Turn) bool { return t.ID == id }); i < 0 {
		r.addTurn(channel, id, at, text)
	} else if text = strings.TrimSpace(text); text != "" {
		r.Turns[i].Text = safeExcerpt(text, maxTurnText)
	}
}

// geminiText returns a message's text, and whether it also holds a hook's context or a tool's result.
func geminiText(record jsonpick.Object, key string) (text string, hasHookContext, hasToolResult bool) {
	var all strings.Builder
	all.WriteString(record.String(key))
	for i, part := range record.Objects(key) {
		hasToolResult = hasToolResult || part.Raw("functionResponse") != nil
		if text := part.String("text"); i > 0 && strings.HasPrefix(text, "<hook_context>") {
			hasHookContext = true
		} else {
			all.WriteString(text)
		}
	}
	return all.String(), hasHookContext, hasToolResult
}
