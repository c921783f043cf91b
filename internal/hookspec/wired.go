package hookspec

import (
	"cmp"
	"os"
	"path/filepath"

	"stet/internal/safefile"
)

// Without says what is lost if a client does not send an event that the gate does
// not need, and that the wiring of earlier versions lacks. For any other it returns "".
func Without(event string) string {
	switch event {
	case "ConfigChange":
		return "a script can take stet out of a session unseen"
	case "InstructionsLoaded":
		return "the rules in CLAUDE.md and AGENTS.md are sent a second time"
	}
	return ""
}

// WiredMark returns the file that exists from when a person wires a client in
// the project at root until they remove the wiring.
func WiredMark(root, client string) string {
	return filepath.Join(root, ".stet", "wired", client+".on")
}

// WasWired reports whether a client was wired at root and not unwired by stet.
// If its settings then lack the hooks, something else took them out.
func WasWired(root, client string) bool {
	if safefile.Exists(WiredMark(root, client)) {
		return true
	}
	if client != "claude" {
		return false
	}
	// A teammate's clone has no mark, and nor has the wiring of earlier versions.
	text, _ := safefile.Read(ClaudeCommands[0].File(filepath.Join(root, ".claude")), 1<<20)
	return Signed(string(text))
}

// UserClaudeDir returns the folder of the person's own Claude Code settings.
func UserClaudeDir() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
}
