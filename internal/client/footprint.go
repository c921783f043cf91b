package client

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"stet/internal/session"
)

// A File is one that wiring writes for a client, or one of the person's own settings.
type File struct {
	Client *Client
	Path   string
}

// Files returns what wiring writes, as named from a project's root or a home.
func (c *Client) Files() []string {
	names := append(slices.Clone(c.HookFiles), c.ServerFile)
	if c.OtherServerFile != "" {
		names = append(names, c.OtherServerFile)
	}
	for _, command := range c.Commands {
		names = append(names, filepath.ToSlash(command.File(c.Dir)))
	}
	return names
}

// FilesAt returns the file at a clean path, if it is a client's. With below, it
// also returns those in path, if that is one of a client's folders.
func FilesAt(path string, below bool) (found []File) {
	slashed := filepath.ToSlash(path)
	for _, c := range All {
		if c.isUserFile(path) {
			return []File{{c, path}}
		}
		for _, name := range append(c.Files(), c.SwitchFiles...) {
			if strings.HasSuffix(slashed, "/"+name) {
				return []File{{c, path}}
			}
			for i, r := range name {
				if below && r == '/' && strings.HasSuffix(slashed, "/"+name[:i]) {
					found = append(found, File{c, filepath.Join(path, name[i:])})
				}
			}
		}
	}
	return found
}

// isUserFile reports whether path is one of the person's own settings files.
// It looks at the name first, since finding their folder costs more.
func (c *Client) isUserFile(path string) bool {
	if filepath.Base(path) == c.UserFile && path == c.UserSettings() {
		return true
	}
	ext := filepath.Ext(path)
	return (ext == ".json" || ext == pluginExtension) && (path == c.UserHooks() || path == c.UserServers())
}

// A Footprint sums up what a file has to do with stet, however it is laid out. It
// has a word for each thing that runs stet (+) and each that could turn it off (-).
type Footprint string

// LosesTo reports whether a change to after takes stet out of the file, or turns it off.
func (before Footprint) LosesTo(after Footprint) bool {
	lacks := func(sign byte, from, in Footprint) bool {
		return slices.ContainsFunc(strings.Fields(string(from)), func(word string) bool { return word[0] == sign && !strings.Contains(string(in), word) })
	}
	return lacks('+', before, after) || lacks('-', after, before)
}

// Read returns the file's text, or "".
func (f File) Read() string { return string(readFile(f.Path)) }

// Footprint returns that of the file, were it to hold text. It is never empty.
func (f File) Footprint(text string) Footprint {
	words := []string{"."}
	add := func(sign string, parts ...string) {
		words = append(words, sign+session.Digest(strings.Join(parts, "\n")))
	}
	if Signed(text) {
		add("+", "command")
	}
	s := parseSettings(f.Path, []byte(text))
	if s.plugin != "" {
		add("+", "plugin", s.plugin)
	}
	for _, h := range s.hooks() {
		add("+", h.Event, h.Matcher, strconv.FormatBool(h.Unreliable), h.handler.String("type"), commandLine(h.handler))
	}
	if server := commandLine(s.top.Object("mcpServers").Object("stet")); strings.Contains(strings.ToLower(server), "stet") {
		add("+", "server", server)
	}
	for _, variable := range []string{"STET_HOOK", "STET_MCP"} {
		if value := s.value("env." + variable); value != "" {
			add("+", variable, value)
			add("-", variable, value) // a new one could name any program
		}
	}
	for _, off := range f.Client.SwitchedOff(s) {
		add("-", off.Key)
	}
	for _, sw := range f.Client.Switches { // a list may also name one tool, or a hook in another file
		for _, item := range s.list(sw.Key) {
			if sw.ListsHooks && strings.Contains(item, "stet") || len(sw.Lists) > 0 && strings.HasPrefix(item, sw.Lists[0]+"__") {
				add("-", sw.Key, item)
			}
		}
	}
	if f.Client.footprint != nil {
		f.Client.footprint(s, add)
	}
	return Footprint(strings.Join(words, " "))
}

// NamesSwitch reports whether text names a setting whose only use is to turn hooks off.
func (f File) NamesSwitch(text string) bool {
	return slices.ContainsFunc(f.Client.Switches, func(sw Switch) bool { return sw.When == "true" && strings.Contains(text, sw.Key) })
}
