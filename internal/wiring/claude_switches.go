package wiring

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"stet/internal/client"
)

// managedClaudeDir returns the folder of the settings that an administrator imposes.
func managedClaudeDir() string {
	usual := map[string]string{"darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}
	return cmp.Or(os.Getenv("STET_CLAUDE_MANAGED_DIR"), usual[runtime.GOOS], "/etc/claude-code")
}

// readDocuments returns those of the files that can be read. The client ignores the others.
func readDocuments(paths ...string) (all []*document) {
	for _, path := range paths {
		if d, err := readDocument(path, format{}); err == nil {
			all = append(all, d)
		}
	}
	return all
}

// managedSettings returns the administrator's files, the one that wins a conflict first.
func managedSettings() []*document {
	paths, _ := filepath.Glob(filepath.Join(managedClaudeDir(), "managed-settings.d", "*.json"))
	slices.Reverse(paths)
	return readDocuments(append(paths, filepath.Join(managedClaudeDir(), "managed-settings.json"))...)
}

// everySettings is [claudeFiles.settings] with the administrator's and the person's own.
func (c *claudeFiles) everySettings() []*document {
	return slices.Concat(managedSettings(), c.settings(), readDocuments(client.Claude.UserSettings()))
}

const askAdmin = "ask your administrator to take that setting out"

// checkSwitches looks for settings that turn the wiring off, or leave the server to be asked about.
func (c *claudeFiles) checkSwitches(s *Status) {
	all := c.everySettings()
	s.checkSwitches(true, settingsOf(all...)...)
	checkManagedOnly(s)
	var enabled, allowed bool
	for _, d := range all {
		enabled = enabled || d.lists(enabledKey, serverName) || get[bool](d, jsonPath{"enableAllProjectMcpServers"})
		allowed = allowed || d.lists(allowKey, serverTools, serverTools+"__*")
	}
	if _, listed := c.server(); listed && (!enabled || !allowed) {
		s.warn(s.rewire(), "Claude Code will ask before it uses stet's MCP server")
	}
}

// checkManagedOnly looks for an administrator who allows no hooks but their own.
func checkManagedOnly(s *Status) {
	only, managed := jsonPath{"allowManagedHooksOnly"}, managedSettings()
	if i := slices.IndexFunc(managed, func(d *document) bool { return d.find(only) != nil }); i >= 0 && get[bool](managed[i], only) {
		s.fail(askAdmin, "%s turns stet's hooks off with %q", managed[i].name, only.String())
	}
}
