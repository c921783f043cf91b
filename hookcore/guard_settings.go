package hookcore

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/jsonpick"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// settingsFiles are where clients are told to run stet, in a project or a home.
var settingsFiles = []string{
	".claude/settings.json", ".claude/settings.local.json", ".mcp.json",
	".codex/hooks.json", ".codex/config.toml", ".gemini/settings.json", ".cursor/hooks.json", ".cursor/mcp.json",
}

func isSettingsDir(dir string) bool {
	return slices.ContainsFunc(settingsFiles, func(name string) bool { return filepath.Dir(name) == filepath.Base(dir) })
}

// unwires reports whether a write would take stet out of a client's settings, or turn it off there.
func (g *guard) unwires(w target, takesTree bool) bool {
	for _, name := range settingsFiles {
		path, after, known := filepath.Clean(w.Path), "", w.Kind == shell.Remove
		switch {
		case hasName(path, name):
		case hasName(w.real, name):
			path = w.real
		case takesTree && filepath.Base(path) == filepath.Dir(name):
			path = filepath.Join(path, filepath.Base(name))
		default:
			continue
		}
		before, _ := safefile.Read(path, 8<<20)
		if !known {
			after, known = g.call.after(g.work.links.Resolve(path), string(before))
		}
		if !known {
			after = ""
		}
		wiringIn := wiringInJSON
		if strings.HasSuffix(name, ".toml") {
			wiringIn = wiringInTOML
		}
		const mark = "\ufeff"
		had, hadOff := wiringIn(bytes.TrimPrefix(before, []byte(mark)))
		has, hasOff := wiringIn([]byte(strings.TrimPrefix(after, mark)))
		if hasOff > hadOff || !known && strings.Contains(string(g.call.ev.Input), "disableAllHooks") ||
			slices.ContainsFunc(had, func(part string) bool { return !slices.Contains(has, part) }) {
			return true
		}
	}
	return false
}

func hasName(path, name string) bool { return strings.HasSuffix(filepath.ToSlash(path), "/"+name) }

// wiringInJSON returns each thing in settings that runs stet, however the file is
// laid out, and the number of switches that could turn stet off.
func wiringInJSON(settings []byte) (parts []string, off int) {
	top, _ := jsonpick.Parse(jsonpick.WithoutComments(settings))
	names := func(raw []byte, word string) bool {
		return slices.ContainsFunc(jsonpick.Strings(raw), func(s string) bool { return strings.Contains(strings.ToLower(s), word) })
	}
	add := func(place string, call jsonpick.Object) {
		if names(call.Raw("command"), "stet") || names(call.Raw("args"), "stet") {
			parts = append(parts, strings.Join(append(jsonpick.Strings(call.Raw("args")),
				place, call.String("type"), call.String("command"), call.String("if"), string(call.Raw("async"))), "\n"))
		}
	}
	hooks := top.Object("hooks")
	for _, event := range hooks.Keys() {
		for _, group := range hooks.Objects(event) {
			for _, call := range append(group.Objects("hooks"), group) { // Cursor has no groups
				add(event+" "+group.String("matcher"), call)
			}
		}
	}
	add("server", top.Object("mcpServers").Object("stet"))
	for _, variable := range []string{"STET_HOOK", "STET_MCP"} {
		if value := top.Object("env").String(variable); value != "" {
			parts, off = append(parts, variable+"="+value), off+1 // a new one could name any program
		}
	}
	if names(top.Raw("enabledMcpjsonServers"), "stet") {
		parts = append(parts, "enabled")
	}
	plugins := top.Object("enabledPlugins")
	for _, name := range plugins.Keys() {
		if ours := strings.HasPrefix(name, "stet@"); ours && plugins.Bool(name) {
			parts = append(parts, name)
		} else if ours {
			off++
		}
	}
	for _, isOff := range []bool{
		top.Bool("disableAllHooks"), names(top.Raw("disabledMcpjsonServers"), "stet"), names(top.Object("permissions").Raw("deny"), "mcp__stet"),
		string(top.Object("hooksConfig").Raw("enabled")) == "false", names(top.Object("hooksConfig").Raw("disabled"), "stet"), names(top.Object("mcp").Raw("excluded"), "stet"),
	} {
		if isOff {
			off++
		}
	}
	return parts, off
}

// wiringInTOML is [wiringInJSON] for Codex's configuration, which also holds its trust in hooks.
func wiringInTOML(settings []byte) (parts []string, off int) {
	table := ""
	for line := range strings.Lines(string(settings)) {
		line, _, _ = strings.Cut(strings.Join(strings.Fields(line), ""), "#")
		if strings.HasPrefix(line, "[") {
			table = line
		}
		switch ours := table == "[mcp_servers.stet]" || strings.HasPrefix(table, "[hooks.state"); {
		case strings.HasSuffix(line, "hooks=false"), ours && line == "enabled=false":
			off++
		case ours && (strings.HasPrefix(line, "command=") || strings.HasPrefix(line, "trusted_hash=")):
			parts = append(parts, table+line)
		}
	}
	return parts, off
}
