package history

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var claudeLoad = Load{
	Dir:    func() string { return installedIn("CLAUDE_CONFIG_DIR", ".claude") },
	Files:  []string{"CLAUDE.md"},
	Import: claudeImport,
}

func claudeImport(path string) string {
	// From the home, the line also holds where dotfiles are shared between machines.
	if home, err := os.UserHomeDir(); err == nil {
		if rel, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(rel) {
			path = "~/" + rel
		}
	}
	path = filepath.ToSlash(path)
	// The line is read as Markdown, in which other characters may end the path.
	if ok, _ := regexp.MatchString(`^~?(/([\pL\pN .-]|[\pL\pN]_[\pL\pN])+)+$`, path); !ok {
		return ""
	}
	return "@" + strings.ReplaceAll(path, " ", `\ `)
}
