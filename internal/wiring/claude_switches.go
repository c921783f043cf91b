package wiring

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"stet/internal/hookspec"
)

// managedClaudeDir returns the folder of the settings that an administrator imposes.
func managedClaudeDir() string {
	usual := map[string]string{"darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}
	return cmp.Or(os.Getenv("STET_CLAUDE_MANAGED_DIR"), usual[runtime.GOOS], "/etc/claude-code")
}

// consultAll returns those of the files that can be read. The client ignores the others.
func consultAll(paths ...string) (all []*document) {
	for _, path := range paths {
		if d, err := consult(path, format{}); err == nil {
			all = append(all, d)
		}
	}
	return all
}

// managedSettings returns the administrator's files, the one that wins a conflict first.
func managedSettings() []*document {
	paths, _ := filepath.Glob(filepath.Join(managedClaudeDir(), "managed-settings.d", "*.json"))
	slices.Reverse(paths)
	return consultAll(append(paths, filepath.Join(managedClaudeDir(), "managed-settings.json"))...)
}

// everySettings is [claudeFiles.settings] with the administrator's and the person's own.
func (c *claudeFiles) everySettings() []*document {
	return slices.Concat(managedSettings(), c.settings(), consultAll(filepath.Join(hookspec.UserClaudeDir(), "settings.json")))
}

// turnsOn returns the first of the documents that sets key, if it sets it to true.
func turnsOn(all []*document, key string) *document {
	i := slices.IndexFunc(all, func(d *document) bool { return d.find(place{key}) != nil })
	if i < 0 || !get[bool](all[i], place{key}) {
		return nil
	}
	return all[i]
}

// checkSwitches looks for settings that turn the wiring off. They are someone's
// choice, so wiring again does not override them.
func (c *claudeFiles) checkSwitches(s *Status) {
	c.checkHooksOn(s, false)
	var enabled, allowed bool
	for _, d := range c.everySettings() {
		if d.lists(place{"disabledMcpjsonServers"}, serverName) {
			s.fail(`take "stet" out of that list`, `%s turns the MCP server off in "disabledMcpjsonServers"`, d.name)
		}
		if d.lists(place{"permissions", "deny"}, serverTools, serverTools+"__*") {
			s.fail(`take "`+serverTools+`" out of that list`, `%s forbids stet's tools in "permissions.deny"`, d.name)
		}
		enabled = enabled || d.lists(enabledPlace, serverName) || get[bool](d, place{"enableAllProjectMcpServers"})
		allowed = allowed || d.lists(allowPlace, serverTools, serverTools+"__*")
	}
	if _, listed := c.server(); listed && (!enabled || !allowed) {
		s.warn(s.rewire(), "Claude Code will ask before it uses stet's MCP server")
	}
}

// checkHooksOn looks for settings that stop hooks. Those of a plugin that the
// administrator enables count as the administrator's own.
func (c *claudeFiles) checkHooksOn(s *Status, managedPlugin bool) {
	const disable, only, askAdmin = "disableAllHooks", "allowManagedHooksOnly", "ask your administrator to take that setting out"
	managed := managedSettings()
	if d := turnsOn(managed, disable); d != nil {
		s.fail(askAdmin, "%s turns every hook off with %q", d.name, disable)
	} else if d := turnsOn(c.everySettings(), disable); d != nil {
		s.fail(`take out "`+disable+`", or set it to false in `+claudeLocal, "%s turns every hook off with %q", d.name, disable)
	}
	if d := turnsOn(managed, only); d != nil && !managedPlugin {
		s.fail(askAdmin, "%s turns stet's hooks off with %q", d.name, only)
	}
}
