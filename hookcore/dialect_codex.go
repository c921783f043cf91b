package hookcore

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/safefile"
	"stet/internal/shell"
)

type codex struct{}

var codexEvents = []string{
	sessionStart: "SessionStart", subagentStart: "SubagentStart", userPrompt: "UserPromptSubmit",
	preTool: "PreToolUse", postTool: "PostToolUse", preCompact: "PreCompact", stop: "Stop", sessionEnd: "SessionEnd",
}

func (codex) hooks() []Subscription { return subscribe(codexEvents, "apply_patch|Bash|mcp__.*") }

func (codex) decode(p jsonpick.Object, named eventKind) (event, error) {
	ev, err := baseEvent(p, "codex", codexEvents, named)
	if err != nil {
		return ev, err
	}
	ev.launchDir, ev.promptID = p.String("workspace_cwd"), p.String("turn_id")
	if ev.agent != "" { // its parent wrote the prompt
		ev.typed = ""
	}
	ev.noStatus, ev.batches, ev.loads = true, true, codexLoads
	if ev.tool == "" {
		return ev, nil
	}

	var calls []byte
	ev.batch, calls = codexBatch(p.String("transcript_path"))
	// To a script a denial is an exception, and of several at once it sees the first.
	ev.mayHideDenial = bytes.Contains(calls, []byte("catch")) || bytes.Contains(calls, []byte("Promise."))

	// A patch in a heredoc comes as a shell call and then as a patch, and only the patch has a result.
	if shellCall := p.String("parent_tool_use_id"); shellCall != "" && ev.tool == "apply_patch" {
		ev.callID, ev.batches = shellCall, ev.batch != ""
	}
	switch input := p.Object("tool_input"); {
	case ev.tool == "Bash":
		ev.command = input.String("command")
	case ev.tool == "apply_patch":
		ev.does = shell.ReadPatch(input.String("command"), shell.Env{Dir: ev.cwd, IsDir: safefile.IsDir})
	case strings.HasPrefix(ev.tool, "mcp__"):
		ev.callsServer(ev.tool[strings.LastIndex(ev.tool, "__")+2:], strings.Contains(ev.tool, "stet__stet_"), input)
	}
	return ev, nil
}

// codexBatch names the model's current reply, and returns the transcript of it so
// far. Codex counts tokens once all the calls of a reply have their results, so
// the place of the last count is the name. It is empty if there is no transcript.
func codexBatch(transcript string) (name string, since []byte) {
	const count, furthest = `"type":"token_count"`, 32 << 20
	for window := int64(8 << 10); window <= furthest; window *= 8 {
		tail, start := tailOf(transcript, 0, window)
		if len(tail) == 0 {
			break
		}
		if i := bytes.LastIndex(tail, []byte(count)); i >= 0 || start == 0 {
			return strconv.FormatInt(start+int64(i), 10), tail[i+1:]
		}
	}
	return "", nil
}

// codexLoads reports the one file that Codex reads whole, wherever in the project it starts.
func codexLoads(root, name string) bool {
	if name != "AGENTS.md" || safefile.Exists(filepath.Join(root, "AGENTS.override.md")) {
		return false
	}
	info, err := os.Stat(filepath.Join(root, name))
	return err == nil && info.Size() <= 32<<10
}

// encode keeps to each event's fields: given any other, Codex drops the whole reply and runs the call.
func (codex) encode(ev event, r reply) []byte {
	accepted := reply{denial: r.denial, notice: r.notice}
	switch ev.kind {
	case sessionStart, subagentStart, userPrompt, preTool, postTool:
		if accepted.context = r.context; r.denial != "" && ev.mayHideDenial {
			accepted.context = r.denial
		}
	case stop:
		accepted.block = r.context
	}
	return claude{}.encode(ev, accepted)
}
