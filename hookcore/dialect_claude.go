package hookcore

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/edits"
	"stet/internal/hookspec"
	"stet/internal/jsonpick"
	"stet/internal/safefile"
	"stet/internal/shell"
)

type claude struct {
	plugin bool // started by the plugin, not by settings
	waker  bool
}

var claudeEvents = []string{
	sessionStart: "SessionStart", subagentStart: "SubagentStart", userPrompt: "UserPromptSubmit",
	preTool: "PreToolUse", postTool: "PostToolUse", batchEnd: "PostToolBatch",
	preCompact: "PreCompact", postCompact: "PostCompact", stop: "Stop",
	toolFailed: "PostToolUseFailure", expansion: "UserPromptExpansion", sessionEnd: "SessionEnd",
	configChange: hookspec.ConfigEvent,
}

var (
	claudeReaders = []string{"Read", "NotebookRead"}
	claudeWriters = []string{"Write", "Edit", "MultiEdit", "NotebookEdit"}
)

func (claude) hooks() []Subscription {
	tools := slices.Concat(claudeWriters, claudeReaders, []string{"Bash", "Monitor", "PowerShell", "mcp__.*"})
	return subscribe(claudeEvents, strings.Join(tools, "|"))
}

func (c claude) decode(p jsonpick.Object, named eventKind) (event, error) {
	if isCursors(p) {
		return viaClaudeHooks(p, named)
	}
	ev, err := baseEvent(p, "claude", claudeEvents, named)
	if err != nil {
		return ev, err
	}
	ev.launchDir, ev.promptID = os.Getenv("CLAUDE_PROJECT_DIR"), p.String("prompt_id")
	ev.slash, ev.slashArgs, ev.slashFrom = p.String("command_name"), p.String("command_args"), p.String("command_source")
	ev.settingsChanged = ev.kind == configChange && strings.HasSuffix(p.String("source"), "_settings")
	ev.attended = os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1"
	byClient := strings.HasSuffix(os.Getenv("AI_AGENT"), "_harness") // only the client itself sets this
	// The original tool's wiring names the event, and has no PostToolBatch.
	ev.batches = byClient && named == unknownEvent
	ev.clientPID, _ = strconv.Atoi(os.Getenv("CLAUDE_PID"))
	mode := p.String("permission_mode")
	ev.canAsk = mode != "bypassPermissions" && mode != "dontAsk"
	for _, cron := range p.Objects("session_crons") {
		ev.scheduled = append(ev.scheduled, cron.String("prompt"))
	}
	if ev.kind == toolFailed {
		ev.result, ev.interrupted = p.Raw("error"), p.Bool("is_interrupt")
	}
	ev.took, _ = time.ParseDuration(string(p.Raw("duration_ms")) + "ms")
	decodeClaudeCall(&ev, p.Object("tool_input"))
	ev.loads = claudeLoads
	if byClient {
		ev = c.once(ev, p, named)
	}
	return ev, nil
}

// claudeLoads reports whether Claude Code reads a file of instructions.
func claudeLoads(root, name string) bool {
	name = "/" + name
	return strings.HasSuffix(name, "/CLAUDE.md") || strings.Contains(name, "/.claude/rules/") ||
		strings.HasSuffix(name, "/AGENTS.md") && !safefile.Exists(filepath.Join(root, filepath.Dir(name), "CLAUDE.md"))
}

func decodeClaudeCall(ev *event, input jsonpick.Object) {
	path := cmp.Or(input.String("file_path"), input.String("notebook_path"), input.String("path"))
	switch tool := ev.tool; {
	case tool == "Bash" || tool == "Monitor":
		ev.command, ev.does.Background = input.String("command"), tool == "Monitor" || input.Bool("run_in_background")
	case tool == "PowerShell":
		ev.does.Opaque = true
	case tool == "CronCreate" || tool == "ScheduleWakeup":
		ev.scheduled = []string{input.String("prompt")}
	case strings.HasPrefix(tool, "mcp__"):
		ev.callsServer(tool[strings.LastIndex(tool, "__")+2:], strings.Contains(tool, "stet__stet_"), input)
	case slices.Contains(claudeReaders, tool):
		ev.reads(path)
	case slices.Contains(claudeWriters, tool):
		ev.writes(path, func() *shell.Text { return claudeText(tool, input) })
	}
}

func claudeText(tool string, input jsonpick.Object) *shell.Text {
	switch tool {
	case "Write":
		return &shell.Text{Whole: input.String("content")}
	case "NotebookEdit":
		return &shell.Text{Apply: edits.Cell{ID: input.String("cell_id"), Mode: input.String("edit_mode"), New: input.String("new_source")}.Apply}
	}
	text := editsIn(input)
	if text != nil {
		text.Apply = func(before string) (string, bool) { return edits.Claude(before, text.Edits) }
	}
	return text
}

// editsIn reads a tool's one edit or its list of them, and returns nil if there is none.
func editsIn(input jsonpick.Object) *shell.Text {
	list := input.Objects("edits")
	if input.Raw("new_string") != nil || input.Raw("old_string") != nil {
		list = []jsonpick.Object{input}
	}
	if len(list) == 0 {
		return nil
	}
	var text shell.Text
	for _, e := range list {
		text.Edits = append(text.Edits, shell.Edit{Old: e.String("old_string"), New: e.String("new_string"), All: e.Bool("replace_all")})
	}
	return &text
}

func (claude) encode(ev event, r reply) []byte {
	var out jsonpick.Writer
	if r.denial != "" || r.ask != "" || r.context != "" {
		var specific jsonpick.Writer
		specific.String("hookEventName", ev.name)
		if r.denial != "" {
			specific.String("permissionDecision", "deny")
			specific.String("permissionDecisionReason", r.denial)
		} else if r.ask != "" {
			specific.String("permissionDecision", "ask")
			specific.String("permissionDecisionReason", r.ask)
		}
		specific.String("additionalContext", r.context)
		out.Object("hookSpecificOutput", specific)
	}
	if r.block != "" {
		out.String("decision", "block")
		out.String("reason", r.block)
	}
	out.String("systemMessage", r.notice)
	return out.Line()
}
