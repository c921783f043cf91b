package hookcore

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/jsonpick"
)

type claude struct{}

var claudeEvents = []string{
	sessionStart: "SessionStart", subagentStart: "SubagentStart", userPrompt: "UserPromptSubmit",
	preTool: "PreToolUse", postTool: "PostToolUse", batchEnd: "PostToolBatch",
	preCompact: "PreCompact", postCompact: "PostCompact", stop: "Stop",
	toolFailed: "PostToolUseFailure", expansion: "UserPromptExpansion",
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
			hooks = append(hooks, Subscription{name, strings.Join(slices.Concat(claudeWriters, claudeReaders, []string{"Bash", "mcp__.*"}), "|")})
		default:
			hooks = append(hooks, Subscription{Event: name})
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
		slash: p.String("command_name"), slashArgs: p.String("command_args"),
		tool: p.String("tool_name"), callID: p.String("tool_use_id"), result: p.Raw("tool_response"),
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

	if tool := p.String("tool_name"); strings.HasPrefix(tool, "mcp__") && strings.Contains(tool, "stet__stet_") {
		ev.ownCall = p.String("tool_use_id")
	}
	ev.input = p.Raw("tool_input")
	input := p.Object("tool_input")
	if ev.tool == "Bash" {
		ev.command = input.String("command")
	}
	if ev.kind == toolFailed {
		ev.result = p.Raw("error")
	}
	if path := cmp.Or(input.String("file_path"), input.String("notebook_path"), input.String("path")); path != "" {
		if !filepath.IsAbs(path) {
			path = ev.cwd + string(filepath.Separator) + path
		}
		if tool := p.String("tool_name"); slices.Contains(claudeWriters, tool) {
			ev.writes = []string{path}
		} else if slices.Contains(claudeReaders, tool) {
			ev.reads = []string{path}
		}
	}
	return ev, nil
}

func (claude) encode(ev event, r reply) []byte {
	var out jsonpick.Writer
	if r.denial != "" || r.context != "" {
		var specific jsonpick.Writer
		specific.String("hookEventName", ev.name)
		if r.denial != "" {
			specific.String("permissionDecision", "deny")
			specific.String("permissionDecisionReason", r.denial)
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
