package brain

import (
	"bytes"
	"cmp"
	"encoding/json"
)

// Safe mode drops CLAUDE.md, hooks, plugins and MCP servers but keeps the login,
// which --bare does not. The output is a stream because the shape of plain JSON
// depends on the person's "verbose" setting.
var claude = client{
	name: "claude",
	args: []string{
		"--print", "--safe-mode", "--tools=", "--strict-mcp-config", "--disable-slash-commands",
		"--no-session-persistence", "--verbose", "--output-format=stream-json",
		"--system-prompt=Answer in the form that is asked for.",
	},
	login: "claude auth login",
	// Otherwise "@path" in a quoted turn sends that file too, tools or no tools.
	env:   []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"},
	unset: []string{"CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT"},
	read:  readClaude,
}

func readClaude(stdout []byte) (reply, failure string) {
	for line := range bytes.Lines(stdout) {
		var event struct {
			Type, Subtype, Result string
			IsError               bool `json:"is_error"`
		}
		_ = json.Unmarshal(line, &event) // other lines are of no interest
		switch {
		case event.Type == "result" && event.IsError:
			return "", cmp.Or(event.Result, event.Subtype, "the turn did not finish")
		case event.Type == "result":
			reply = event.Result
		}
	}
	return reply, ""
}
