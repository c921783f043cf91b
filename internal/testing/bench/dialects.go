package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

// dialectCalls are each other client's way to start, read, be held and be denied.
var dialectCalls = map[string][]hookCall{
	"codex": {
		{"codex: start", "SessionStart", "", "", "rules to follow"},
		{"codex: read", "PreToolUse", "Bash", "sed -n 1,40p src/area1/file.go", "- note"},
		{"codex: write, held", "PreToolUse", "apply_patch", "src/area2/file.go", "repeat the call"},
		{"codex: write, claimed", "PreToolUse", "apply_patch", "claimed/file.go", "verdict"},
	},
	"gemini": {
		{"gemini: start", "BeforeAgent", "", "", "rules to follow"},
		{"gemini: read", "AfterTool", "read_file", "src/area1/file.go", "- note"},
		{"gemini: write, held", "BeforeTool", "write_file", "src/area2/file.go", "repeat the call"},
		{"gemini: write, claimed", "BeforeTool", "write_file", "claimed/file.go", "verdict"},
	},
	"copilot": {
		{"copilot: start", "UserPromptSubmit", "", "", "rules to follow"},
		{"copilot: read", "PostToolUse", "Read", "src/area1/file.go", "- note"},
		{"copilot: write, held", "PreToolUse", "Write", "src/area2/file.go", "repeat the call"},
		{"copilot: write, claimed", "PreToolUse", "Write", "claimed/file.go", "verdict"},
	},
	"opencode": {
		{"opencode: start", "chat.message", "", "", "rules to follow"},
		{"opencode: read", "tool.execute.after", "read", "src/area1/file.go", "- note"},
		{"opencode: write, held", "tool.execute.before", "write", "src/area2/file.go", "repeat the call"},
		{"opencode: write, claimed", "tool.execute.before", "write", "claimed/file.go", "verdict"},
	},
	"cursor": {
		{"cursor: start", "sessionStart", "", "", "rules to follow"},
		{"cursor: read", "postToolUse", "Read", "src/area1/file.go", "- note"},
		{"cursor: write, held", "preToolUse", "Write", "src/area2/file.go", "repeat the call"},
		{"cursor: write, claimed", "preToolUse", "Write", "claimed/file.go", "verdict"},
	},
}

// dialectSuite holds the other clients to the hook's limits.
func dialectSuite(b *bench) error {
	fmt.Fprintln(b.table, hookHeading)
	for _, client := range []string{"codex", "gemini", "copilot", "opencode", "cursor"} {
		for _, size := range canonSizes {
			if err := b.timeCalls(size, dialectCalls[client], dialectPayload, client); err != nil {
				return err
			}
		}
	}
	return nil
}

func dialectPayload(c hookCall, root, session string) string {
	if strings.HasPrefix(c.name, "copilot") {
		return copilotPayload(c, root, session)
	}
	if strings.HasPrefix(c.event, "tool.execute.") { // OpenCode's
		return strings.Replace(c.payload(root, session), `"file_path":`, `"filePath":`, 1)
	}
	if c.tool != "apply_patch" {
		return c.payload(root, session)
	}
	patch := "*** Begin Patch\n*** Update File: " + c.path + "\n@@\n" + strings.Repeat("+a line of the file\n", 100) + "*** End Patch"
	data, _ := json.Marshal(map[string]any{
		"session_id": session, "cwd": root, "hook_event_name": c.event, "tool_name": c.tool, "tool_input": map[string]string{"command": patch},
	})
	return string(data)
}

func copilotPayload(c hookCall, root, session string) string {
	p := map[string]any{"session_id": session, "cwd": root, "hook_event_name": c.event, "timestamp": "2026-01-01T00:00:00.000Z"}
	if c.tool == "" {
		p["prompt"] = "Make the totals add up"
	} else {
		p["tool_name"] = c.tool
		p["tool_input"] = map[string]string{"path": filepath.Join(root, c.path), "file_text": strings.Repeat("a line of the file\n", 100)}
	}
	data, _ := json.Marshal(p)
	return string(data)
}
