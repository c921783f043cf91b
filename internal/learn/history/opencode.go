package history

import (
	"cmp"
	"os"
	"path/filepath"

	"stet/internal/client"
	"stet/internal/safefile"
)

// opencode describes OpenCode, which keeps a conversation until the person deletes it. With no
// AGENTS.md of its own it reads Claude Code's CLAUDE.md. The profile then goes there, since a new
// AGENTS.md would hide that file.
func opencode() Assistant {
	dir, file := cmp.Or(os.Getenv("OPENCODE_CONFIG_DIR"), client.OpenCode.UserDir()), "AGENTS.md"
	home, _ := os.UserHomeDir()
	claudeDir := filepath.Join(home, ".claude")
	fallsBack := os.Getenv("OPENCODE_DISABLE_CLAUDE_CODE")+os.Getenv("OPENCODE_DISABLE_CLAUDE_CODE_PROMPT") == ""
	switch {
	case !filepath.IsAbs(dir) || !safefile.IsDir(dir):
		dir = ""
	case fallsBack && !safefile.Exists(filepath.Join(dir, file)) && safefile.Exists(filepath.Join(claudeDir, "CLAUDE.md")):
		dir, file = claudeDir, "CLAUDE.md"
	}
	return Assistant{
		Client:   client.OpenCode,
		Personal: PersonalFiles{Dir: func() string { return dir }, Names: []string{file}},
		format:   opencodeFormat,
	}
}
