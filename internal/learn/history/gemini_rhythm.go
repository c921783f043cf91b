package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"

	"stet/internal/jsonpick"
	"stet/internal/plain"
	"stet/internal/safefile"
)

var geminiRhythm = Rhythm{Wiring: "stet gemini", Expiry: geminiExpiry}

func geminiExpiry() string {
	const longEnough = 365 * 24
	dir := geminiDir()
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
	if data = bytes.TrimSpace(jsonpick.WithoutComments(bytes.TrimPrefix(data, []byte("\ufeff")))); err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &settings)
	}
	var does string
	switch keep := settings.General.SessionRetention; {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		does = "may delete old conversations (its settings cannot be read)"
	case keep.Enabled != nil && !*keep.Enabled:
		return ""
	case keep.MaxCount > 0:
		does = "keeps only a project's latest " + plain.Count(keep.MaxCount, "conversation")
	case keep.MaxAge == "":
		does = "deletes conversations after 30 days by default"
	case geminiHours(keep.MaxAge) < longEnough:
		does = "deletes conversations after " + plain.Clip(plain.Line(keep.MaxAge), 20)
	default:
		return ""
	}
	return fmt.Sprintf(`Gemini CLI %s; to keep them, set "general": {"sessionRetention": {"enabled": false}} in %s`, does, path)
}

// geminiHours reads a period such as "30d".
func geminiHours(period string) int {
	n, _ := strconv.Atoi(period[:len(period)-1])
	return n * map[byte]int{'h': 1, 'd': 24, 'w': 7 * 24, 'm': 30 * 24}[period[len(period)-1]]
}
