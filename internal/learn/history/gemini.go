package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"

	"stet/internal/client"
	"stet/internal/jsonpick"
	"stet/internal/plain"
	"stet/internal/safefile"
)

// Gemini CLI imports nothing from outside its own folder, so it needs a copy of the profile.
var gemini = Assistant{
	Client: client.Gemini,
	Personal: PersonalFiles{
		Dir:   func() string { return installedDir(client.Gemini) },
		Names: []string{"GEMINI.md"},
	},
	format:    geminiFormat,
	retention: geminiRetention,
}

func geminiRetention() string {
	const longEnough = 365 * 24
	dir := installedDir(client.Gemini)
	if dir == "" {
		return ""
	}
	path := filepath.Join(dir, "settings.json")
	var settings struct {
		General struct {
			SessionRetention struct {
				Enabled  *bool
				MaxAge   string
				MaxCount int
			}
		}
	}
	data, err := safefile.Read(path, 8<<20)
	data = bytes.TrimSpace(jsonpick.WithoutComments(bytes.TrimPrefix(data, []byte("\ufeff"))))
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &settings)
	}
	var behaviour string
	switch keep := settings.General.SessionRetention; {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		behaviour = "may delete old conversations (its settings cannot be read)"
	case keep.Enabled != nil && !*keep.Enabled:
		return ""
	case keep.MaxCount > 0:
		behaviour = "keeps only a project's latest " + plain.Count(keep.MaxCount, "conversation")
	case keep.MaxAge == "":
		behaviour = "deletes conversations after 30 days by default"
	case geminiHours(keep.MaxAge) < longEnough:
		behaviour = "deletes conversations after " + plain.Clip(plain.Line(keep.MaxAge), 20)
	default:
		return ""
	}
	return fmt.Sprintf(`Gemini CLI %s; to keep them, set "general": {"sessionRetention": {"enabled": false}} in %s`, behaviour, path)
}

// geminiHours reads a period such as "30d".
func geminiHours(period string) int {
	n, _ := strconv.Atoi(period[:len(period)-1])
	return n * map[byte]int{'h': 1, 'd': 24, 'w': 7 * 24, 'm': 30 * 24}[period[len(period)-1]]
}
