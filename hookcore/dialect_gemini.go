package hookcore

import (
	"cmp"
	"os"
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/shell"
)

// gemini is Gemini CLI.
type gemini struct{}

var geminiEvents = []string{
	userPrompt: "BeforeAgent", preTool: "BeforeTool", postTool: "AfterTool", stop: "AfterAgent",
}

func (gemini) hooks() (hooks []Subscription) {
	for _, name := range geminiEvents {
		if name != "" {
			hooks = append(hooks, Subscription{Event: name})
		}
	}
	return hooks
}

func (gemini) decode(p jsonpick.Object, named eventKind) (event, error) {
	ev, err := baseEvent(p, "gemini", geminiEvents, named)
	if err != nil {
		return ev, err
	}
	ev.launchDir = os.Getenv("GEMINI_PROJECT_DIR")
	if ev.kind == postTool && p.Object("tool_response").Raw("error") != nil {
		ev.kind = toolFailed
	}
	ev.late, ev.mute = true, ev.kind != userPrompt && ev.kind != postTool
	decodeGeminiCall(&ev, p.Object("tool_input"), p.Object("mcp_context"))
	return ev, nil
}

func decodeGeminiCall(ev *event, input, server jsonpick.Object) {
	path := input.String("file_path")
	switch tool := ev.tool; {
	case strings.HasPrefix(tool, "mcp_"):
		ev.callsServer(cmp.Or(server.String("tool_name"), tool), server.String("server_name") == "stet", input)
	case tool == "run_shell_command":
		ev.command, ev.cwd = input.String("command"), absolute(input.String("dir_path"), ev.cwd)
	case tool == "read_file":
		ev.reads(path)
	case tool == "write_file":
		ev.writes(path, func() *shell.Text { return claudeText("Write", input) })
	case tool == "replace":
		ev.writes(path, func() *shell.Text { return claudeText("Edit", input) })
	}
}

func (gemini) encode(ev event, r reply) []byte {
	var out jsonpick.Writer
	if r.denial != "" {
		out.String("decision", "deny")
		out.String("reason", r.denial)
	}
	if r.context != "" {
		var specific jsonpick.Writer
		specific.String("hookEventName", ev.name)
		specific.String("additionalContext", r.context)
		out.Object("hookSpecificOutput", specific)
	}
	out.String("systemMessage", r.notice)
	return out.Line()
}
