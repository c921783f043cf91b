package hookcore

import (
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/shell"
)

type codex struct{}

var codexEvents = []string{
	sessionStart: "SessionStart", subagentStart: "SubagentStart", userPrompt: "UserPromptSubmit",
	preTool: "PreToolUse", postTool: "PostToolUse", preCompact: "PreCompact", stop: "Stop", sessionEnd: "SessionEnd",
}

func (codex) hooks() (hooks []Subscription) {
	for kind, name := range codexEvents {
		if name != "" {
			hooks = append(hooks, Subscription{Event: name, Refresh: eventKind(kind) == sessionEnd})
		}
	}
	return hooks
}

func (codex) decode(p jsonpick.Object, named eventKind) (event, error) {
	ev, err := baseEvent(p, "codex", codexEvents, named)
	if err != nil {
		return ev, err
	}
	ev.promptID, ev.noStatus = p.String("turn_id"), true
	switch input := p.Object("tool_input"); {
	case ev.tool == "Bash":
		ev.command = input.String("command")
	case ev.tool == "apply_patch":
		ev.does = shell.ReadPatch(input.String("command"), shell.Env{Dir: ev.cwd, IsDir: isDir})
	case strings.HasPrefix(ev.tool, "mcp__"):
		ev.callsServer(ev.tool[strings.LastIndex(ev.tool, "__")+2:], strings.Contains(ev.tool, "stet__stet_"), input)
	}
	return ev, nil
}

func (codex) encode(ev event, r reply) []byte { return claude{}.encode(ev, r) }
