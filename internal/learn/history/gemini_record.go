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

var geminiRecord = Record{
	roots: geminiRoots,
	owns:  func(line jsonpick.Object) bool { return line.Raw("sessionId") != nil && line.Raw("projectHash") != nil },
	reader: func(t *transcript) func([]byte) {
		root, _ := safefile.Read(filepath.Join(t.Path, "..", "..", ".project_root"), 8<<10)
		t.dir = strings.TrimSpace(string(root))
		return (&geminiReader{transcript: t}).read
	},
}

// geminiRoots leaves out the logs and tool output that lie beside each project's chats.
func geminiRoots() (roots []string) {
	dir := geminiDir()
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
	settled  int  // how many turns cannot be a compaction's
	displays bool // the client records a prompt as typed too, if anything was added to it
}

func (r *geminiReader) read(line []byte) {
	record, err := jsonpick.Parse(line)
	if err != nil {
		return
	}
	switch kind := record.String("type"); {
	case record.String("kind") == "subagent":
		r.Aside = true
	case record.Raw("$set") != nil:
		r.settled = len(r.Turns)
	case record.Object("$patch").Raw("removeIds") != nil && len(r.Turns) > r.settled:
		r.files, r.Turns = r.Turns[r.settled].Files, r.Turns[:r.settled]
	case kind == "user":
		r.user(record)
	case kind == "gemini":
		if said := record.String("content"); said != "" { // a copy's is a list
			r.doing = said
		}
		for _, call := range record.Objects("toolCalls") {
			if name := call.String("name"); name == "write_file" || name == "replace" {
				r.edit(call.Object("args").String("file_path"))
			} else if name == "ask_user" {
				for _, result := range call.Objects("result") {
					output := result.Object("functionResponse").Object("response").String("output")
					output, _, _ = strings.Cut(output, "\n") // a hook's context may follow
					r.answered(call.String("id"), call.String("timestamp"), client.GeminiQuestions(call.Object("args"), output))
				}
			}
		}
	case kind == "info" && record.String("content") == "Request cancelled.":
		r.interrupted = true
	}
}

func (r *geminiReader) user(record jsonpick.Object) {
	id, at := record.String("id"), record.String("timestamp")
	sent, hooked, answers := geminiText(record, "content")
	if _, dirs, ok := strings.Cut(sent, "**Workspace Directories:**\n  - "); ok && r.dir == "" {
		dir, _, _ := strings.Cut(dirs, "\n")
		r.dir = strings.Clone(dir)
	}
	channel, text := Typed, machinetext.Typed(r.Assistant, sent)
	shown, _, _ := geminiText(record, "displayContent")
	shown = machinetext.Typed(r.Assistant, shown)
	// Another hook's reason to go on is sent as a prompt, but shown as the one before it or not at all.
	switch hint, steers := strings.CutPrefix(text, "User steering update:\n<user_input>"); {
	case steers:
		channel = Queued
		text, _, _ = strings.Cut(hint, "</user_input>")
	case answers, shown == "" && hooked && r.displays:
		return
	case shown != "" && shown != text:
		if n := len(r.Turns); text == "" || shown[0] == '/' || n > 0 && r.Turns[n-1].Text == safeExcerpt(shown, maxTurnText) {
			return
		}
		text = shown
	}
	r.displays = r.displays || shown != ""
	if i := slices.IndexFunc(r.Turns, func(t Turn) bool { return t.ID == id }); i < 0 {
		r.say(channel, id, at, text)
	} else if text = strings.TrimSpace(text); text != "" {
		r.Turns[i].Text = safeExcerpt(text, maxTurnText)
	}
}

// geminiText returns a message's text, and whether it also holds a hook's context or a tool's result.
func geminiText(record jsonpick.Object, key string) (text string, hooked, answers bool) {
	var all strings.Builder
	all.WriteString(record.String(key))
	for i, part := range record.Objects(key) {
		answers = answers || part.Raw("functionResponse") != nil
		if text := part.String("text"); i > 0 && strings.HasPrefix(text, "<hook_context>") {
			hooked = true
		} else {
			all.WriteString(text)
		}
	}
	return all.String(), hooked, answers
}
