package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"stet/internal/plain"
	"stet/internal/safefile"
)

var claudeRhythm = Rhythm{Wiring: "stet claude", Expiry: claudeExpiry}

func claudeExpiry() string {
	const byDefault, longEnough = 30, 365
	dir := claudeLoad.Dir()
	if dir == "" {
		return ""
	}
	path := filepath.Join(dir, "settings.json")
	var settings struct{ CleanupPeriodDays *int }
	data, err := safefile.Read(path, 8<<20)
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))); err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &settings)
	}
	var does string
	switch days := settings.CleanupPeriodDays; {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		does = "may delete old conversations (its settings cannot be read)"
	case days == nil:
		does = fmt.Sprintf("deletes conversations after %d days by default", byDefault)
	case *days <= 0:
		does = "may keep no conversations"
	case *days < longEnough:
		does = "deletes conversations after " + plain.Count(*days, "day")
	default:
		return ""
	}
	return fmt.Sprintf(`Claude Code %s; to keep them, set "cleanupPeriodDays": 3650 in %s`, does, path)
}
