package client

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/safefile"
)

// Settings are what one of a client's files says.
type Settings struct {
	Name string // for messages

	top  jsonpick.Object
	toml map[string]string // by dotted key
	// plugin is the text of a script that stet wrote, which sends every event to the hook.
	plugin string
}

// ParseJSON reads settings. Text that is not JSON gives empty settings, as it does in a client.
func ParseJSON(name string, text []byte) Settings {
	top, _ := jsonpick.Parse(jsonpick.WithoutComments(bytes.TrimPrefix(text, []byte("\ufeff"))))
	return Settings{Name: name, top: top}
}

// parseSettings reads TOML only as far as the hook needs: one key a line.
func parseSettings(name string, text []byte) Settings {
	if filepath.Ext(name) == pluginExtension {
		return parsePlugin(name, string(text))
	}
	if allowsTrailingCommas(name) {
		text = jsonpick.WithoutTrailingCommas(jsonpick.WithoutComments(text))
	}
	if filepath.Ext(name) != ".toml" {
		return ParseJSON(name, text)
	}
	s := Settings{Name: name, toml: map[string]string{}}
	table := ""
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line, _, _ = strings.Cut(strings.Join(strings.Fields(line), ""), "#")
		if strings.HasPrefix(line, "[") {
			table = strings.Trim(line, "[]") + "."
		} else if key, value, ok := strings.Cut(line, "="); ok {
			s.toml[table+key] = value
		}
	}
	return s
}

func allowsTrailingCommas(path string) bool {
	file := filepath.Base(path)
	return slices.ContainsFunc(All, func(c *Client) bool {
		return c.TrailingCommas && (file == c.ServerFile || file == c.OtherServerFile) || c.UserFileCommas && path == c.UserSettings()
	})
}

func readFile(path string) []byte {
	text, _ := safefile.Read(path, 8<<20)
	return text
}

// ReadSettings reads a file. A missing one gives empty settings.
func ReadSettings(path string) Settings { return parseSettings(path, readFile(path)) }

// value returns what stands under a dotted key, as written, or "".
func (s Settings) value(key string) string {
	if s.toml != nil {
		return s.toml[key]
	}
	object, steps := s.top, strings.Split(key, ".")
	for _, step := range steps[:len(steps)-1] {
		object = object.Object(step)
	}
	return string(object.Raw(steps[len(steps)-1]))
}

func (s Settings) list(key string) []string { return jsonpick.Strings([]byte(s.value(key))) }
