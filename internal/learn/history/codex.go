package history

import "stet/internal/client"

// Codex keeps its sessions: its "history" settings govern only its list of prompts.
var codex = Assistant{
	Client: client.Codex,
	Personal: PersonalFiles{
		Dir:   func() string { return installedDir(client.Codex) },
		Names: []string{"AGENTS.override.md", "AGENTS.md"},
	},
	format: codexFormat,
}
