package session

import (
	"os"
	"path/filepath"

	"stet/internal/safefile"
)

// The MCP server stays where it was started while its agent moves between
// worktrees. The hook sees each call first, and knows where the agent is.

func callFile(state, callID string) string {
	return filepath.Join(dir(state), fileName(callID)+".call")
}

// LeaveCaller records where a call comes from: a project's root, or a session.
func LeaveCaller(state, callID, from string) error {
	_ = os.Remove(callFile(state, callID)) // of a call that never ran
	return appendTo(state, callFile(state, callID), []byte(from))
}

// TakeCaller returns what [LeaveCaller] recorded, once, or "".
func TakeCaller(state, callID string) string {
	data, err := safefile.ReadOwn(callFile(state, callID), 1<<16)
	if err != nil || len(data) == 0 {
		return ""
	}
	_ = os.Remove(callFile(state, callID))
	return string(data[1:]) // after the line end that appendTo puts first
}
