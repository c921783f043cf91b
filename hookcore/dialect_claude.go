package hookcore

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"stet/internal/jsonpick"
	"stet/internal/shell"
)

type claude struct{}

var claudeEvents = []string{
	sessionStart: "SessionStart", subagentStart: "SubagentStart", userPrompt: "UserPromptSubmit",
	preTool: "PreToolUse", postTool: "PostToolUse", batchEnd: "PostToolBatch",
	preCompact: "PreCompact", postCompact: "PostCompact", stop: "Stop",
	toolFailed: "PostToolUseFailure", expansion: "UserPromptExpansion", sessionEnd: "SessionEnd",
}

var (
	claudeReaders = []string{"Read", "NotebookRead"}
	claudeWriters = []string{"Write", "Edit", "MultiEdit", "NotebookEdit"}
)

// ClaudeHooks returns the events that Claude Code must send to the hook.
func ClaudeHooks() []Subscription {
	var hooks []Subscription
	for kind, name := range claudeEvents {
		switch eventKind(kind) {
		case unknownEvent, postCompact: // SessionStart follows every compaction
		case preTool:
			hooks = append(hooks, Subscription{Event: name, Matcher: strings.Join(slices.Concat(claudeWriters, claudeReaders, []string{"Bash", "Monitor", "PowerShell", "mcp__.*"}), "|")})
		default:
			hooks = append(hooks, Subscription{Event: name, Refresh: eventKind(kind) == sessionEnd})
		}
	}
	return hooks
}

func (claude) decode(payload []byte, named eventKind) (event, error) {
	p, err := jsonpick.Parse(payload)
	if err != nil {
		return event{}, err
	}
	ev := event{
		kind: named, name: p.String("hook_event_name"),
		session: p.String("session_id"), agent: p.String("agent_id"),
		cwd: p.String("cwd"), launchDir: os.Getenv("CLAUDE_PROJECT_DIR"),
		promptID: p.String("prompt_id"), prompt: p.String("prompt"),
		slash: p.String("command_name"), slashArgs: p.String("command_args"), slashFrom: p.String("command_source"),
		attended: os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1",
		tool:     p.String("tool_name"), callID: p.String("tool_use_id"), result: p.Raw("tool_response"),
		// Only the client itself sets this, and only "stet claude" wires
		// PostToolBatch; the original tool's wiring names the event instead.
		batches: named == unknownEvent && strings.HasSuffix(os.Getenv("AI_AGENT"), "_harness"),
	}
	switch {
	case named != unknownEvent:
		ev.name = claudeEvents[named]
	case ev.name == "":
		return ev, errors.New("it has no hook_event_name")
	default:
		ev.kind = eventKind(max(slices.Index(claudeEvents, ev.name), 0))
	}
	if !filepath.IsAbs(ev.cwd) {
		if ev.cwd, err = filepath.Abs(ev.cwd); err != nil {
			return ev, err
		}
	}
	switch p.String("source") {
	case "resume":
		ev.start = resumed
	case "compact":
		ev.start = compacted
	}

	ev.clientPID, _ = strconv.Atoi(os.Getenv("CLAUDE_PID"))
	mode := p.String("permission_mode")
	ev.canAsk = mode != "bypassPermissions" && mode != "dontAsk"
	ev.automatic = isClaudeNotice(ev.prompt)
	for _, cron := range p.Objects("session_crons") {
		ev.scheduled = append(ev.scheduled, cron.String("prompt"))
	}
	if ev.kind == toolFailed {
		ev.result, ev.interrupted = p.Raw("error"), p.Bool("is_interrupt")
	}
	ev.took, _ = time.ParseDuration(string(p.Raw("duration_ms")) + "ms")
	ev.input = p.Raw("tool_input")
	decodeClaudeCall(&ev, p.Object("tool_input"))
	ev.loads = claudeLoads
	return ev, nil
}

// claudeLoads reports whether Claude Code reads a file of instructions.
func claudeLoads(root, name string) bool {
	name = "/" + name
	return strings.HasSuffix(name, "/CLAUDE.md") || strings.Contains(name, "/.claude/rules/") ||
		strings.HasSuffix(name, "/AGENTS.md") && !exists(filepath.Join(root, filepath.Dir(name), "CLAUDE.md"))
}

// isClaudeNotice recognises what the client sends in the person's place: text that is all in one tag.
func isClaudeNotice(prompt string) bool {
	rest, opens := strings.CutPrefix(strings.TrimSpace(prompt), "<")
	tag := rest[:max(0, strings.IndexAny(rest, " >"))]
	return opens && strings.ContainsAny(tag, "-_") && strings.Contains(rest, "</"+tag+">") &&
		(strings.HasSuffix(rest, ">") || tag == "task-notification")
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
	case strings.HasPrefix(tool, "mcp__") && strings.Contains(tool, "stet__stet_"):
		ev.ownCall = ev.callID
	case strings.HasPrefix(tool, "mcp__"):
		ev.does = foreignCall(tool[strings.LastIndex(tool, "__"):], input, ev.cwd)
	case path == "":
	case slices.Contains(claudeReaders, tool):
		ev.does.Reads = []string{absolute(path, ev.cwd)}
	case slices.Contains(claudeWriters, tool):
		ev.does.Writes = []shell.Write{{Path: absolute(path, ev.cwd)}}
		ev.text = func() *shell.Text { return claudeText(tool, input) }
	}
}

func claudeText(tool string, input jsonpick.Object) *shell.Text {
	edits := input.Objects("edits")
	switch tool {
	case "Write":
		return &shell.Text{Whole: input.String("content")}
	case "Edit":
		edits = []jsonpick.Object{input}
	}
	var text shell.Text
	for _, e := range edits {
		text.Edits = append(text.Edits, shell.Edit{Old: e.String("old_string"), New: e.String("new_string"), All: e.Bool("replace_all")})
	}
	if len(edits) == 0 {
		return nil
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
