// Package hookspec holds what the hook and the code that wires it into a client
// must agree on.
//
// Start with [ClaudeCommands] for the slash commands, and [WakeFlag] for the
// hook that waits. The hook links it.
package hookspec

import "time"

const (
	// WakeFlag makes the hook wait for a verdict and wake the client with it.
	// The client must run that hook in the background.
	WakeFlag = "--wake"
	// WakeLimit is how long it waits.
	WakeLimit = 8 * time.Hour
)

// PluginEvent is marked as fired in a project's journal when the plugin's hook runs there.
const PluginEvent = "claude-plugin"
