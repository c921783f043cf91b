package client

import (
	"path/filepath"
	"time"

	"stet/internal/safefile"
)

const (
	// WakeFlag makes the hook wait for a verdict and wake the client with it.
	// The client must run that hook in the background.
	WakeFlag = "--wake"
	// WakeLimit is how long it waits.
	WakeLimit = 8 * time.Hour
)

// PluginEvent is marked as fired in a project's journal when the plugin's hook runs there.
const PluginEvent = "claude-plugin"

// LostWithout returns what is lost when an optional event is not wired, as in the
// wiring of earlier versions. For a required event it returns "".
func LostWithout(event string) string {
	switch event {
	case "ConfigChange":
		return "a script can take stet out of a session unseen"
	case "InstructionsLoaded":
		return "the rules in CLAUDE.md and AGENTS.md are sent a second time"
	}
	return ""
}

// WiredDir returns the folder of a project that records what was wired there.
func WiredDir(root string) string { return filepath.Join(root, ".stet", "wired") }

// WiredMark returns the file that exists from when a person wires the client in
// the project at root until they remove the wiring.
func (c *Client) WiredMark(root string) string { return filepath.Join(WiredDir(root), c.Name+".on") }

// WasWired reports whether the client was wired at root and not unwired by stet.
// If its settings then lack the hooks, something else took them out.
func (c *Client) WasWired(root string) bool {
	// A teammate's clone has no mark, and nor has the wiring of earlier versions.
	return safefile.Exists(c.WiredMark(root)) || len(c.Commands) > 0 && Signed(string(readFile(c.Commands[0].File(filepath.Join(root, c.Dir)))))
}
