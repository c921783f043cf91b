package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"stet/internal/client"
	"stet/internal/plain"
	"stet/internal/safefile"
)

var claude = Assistant{
	Client: client.Claude,
	Personal: PersonalFiles{
		Dir:        func() string { return installedDir(client.Claude) },
		Names:      []string{"CLAUDE.md"},
		importLine: claudeImport,
	},
	format:    claudeFormat,
	retention: claudeRetention,
}

func claudeImport(path string) string {
	// A path from ~ also works where dotfiles are shared between machines.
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

func claudeRetention() string {
	const byDefault, longEnough = 30, 365
	dir := installedDir(client.Claude)
	if dir == "" {
		return ""
	}
	path := filepath.Join(dir, "settings.json")
	var settings struct{ CleanupPeriodDays *int }
	data, err := safefile.Read(path, 8<<20)
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &settings)
	}
	var behaviour string
	switch days := settings.CleanupPeriodDays; {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		behaviour = "may delete old conversations (its settings cannot be read)"
	case days == nil:
		behaviour = fmt.Sprintf("deletes conversations after %d days by default", byDefault)
	case *days <= 0:
		behaviour = "may keep no conversations"
	case *days < longEnough:
		behaviour = "deletes conversations after " + plain.Count(*days, "day")
	default:
		return ""
	}
	return fmt.Sprintf(`Claude Code %s; to keep them, set "cleanupPeriodDays": 3650 in %s`, behaviour, path)
}
