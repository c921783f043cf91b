package history

import (
	"cmp"
	"os"
	"path/filepath"

	"stet/internal/client"
	"stet/internal/safefile"
)

// opencodeLoad names Claude Code's file while OpenCode falls back on that, since a new AGENTS.md would hide it.
func opencodeLoad() Load {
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
	return Load{Dir: func() string { return dir }, Files: []string{file}, Import: func(string) string { return "" }}
}
