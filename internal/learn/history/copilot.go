package history

import "stet/internal/client"

// Copilot CLI has no setting that deletes old sessions.
var copilot = Assistant{
	Client: client.Copilot,
	Personal: PersonalFiles{
		Dir:   func() string { return installedDir(client.Copilot) },
		Names: []string{"copilot-instructions.md"},
	},
	format: copilotFormat,
}
