package wiring

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/session"
)

var pluginsKey = jsonPath{"enabledPlugins"}

// inspectPlugin is the status of a project whose settings have none of stet's hooks.
func (c *claudeFiles) inspectPlugin(ctx context.Context, p *Plan, o Options, s *Status) error {
	const unwired = "Claude Code is not wired to stet in this project"
	ran := false
	if store, err := canon.Open(p.root); err == nil {
		_, ran = session.LastFired(store.StateDir(), client.PluginEvent)
	}
	enabler := c.enablesPlugin()
	if err := s.lost(p.root); err != nil && enabler == nil {
		return err
	}
	switch {
	case enabler == nil && !ran:
		return problemf(s.rewire(), unwired)
	case enabler == nil:
		return problemf("keep starting Claude Code with --plugin-dir, or "+s.rewire(), unwired+"; the stet plugin has run here, but no settings enable it")
	case o.Shared:
		return problemf(s.rewire()+" --project", unwired+", except by the stet plugin, which the team may not have")
	}
	s.Wired = true
	s.Files = append(s.Files, enabler.name+" (the stet plugin)")
	for i := range s.Events {
		s.Events[i].Wired = true
	}
	for _, command := range client.Claude.Commands {
		s.Commands = append(s.Commands, "/"+command.InPlugin())
	}
	if !ran {
		s.warn("start Claude Code here, and look at /plugin", "the stet plugin is enabled, but has not run in this project")
	}
	s.checkSwitches(false, settingsOf(c.everySettings()...)...)
	if !inside(managedClaudeDir(), enabler.path) { // or its hooks count as the administrator's own
		checkManagedOnly(s)
	}
	s.verify(ctx, p.root, probe{hookBinary, hookVersionArgv(portableHook.argv(c.env(p.root))), false})
	s.verify(ctx, p.root, probe{serverBinary, []string{serverBinary.name, serverBinary.versionArg}, false})
	return nil
}

// checkInstalledPlugin looks for a copy of the plugin from when its hooks needed "args".
func checkInstalledPlugin(s *Status) {
	for _, list := range readDocuments(filepath.Join(client.Claude.UserDir(), "plugins", "installed_plugins.json")) {
		for id, copies := range get[map[string][]struct{ InstallPath string }](list, jsonPath{"plugins"}) {
			for _, installed := range copies {
				if strings.HasPrefix(id, serverName+"@") && hasHookWithArgs(filepath.Join(installed.InstallPath, "hooks", "hooks.json")) {
					s.fail("install the new stet, and run: claude plugin update "+id,
						`the installed stet plugin is old: in a client that drops "args", such as Copilot CLI, it runs each event as a script`)
					return
				}
			}
		}
	}
}

func hasHookWithArgs(path string) bool {
	return slices.ContainsFunc(readDocuments(path), func(d *document) bool {
		return slices.ContainsFunc(d.everyHandler(), func(at jsonPath) bool { return get[call](d, at).needsArgs() })
	})
}

// enablesPlugin returns the settings that turn stet's plugin on, from any marketplace, or nil.
func (c *claudeFiles) enablesPlugin() *document {
	decided := map[string]bool{}
	for _, d := range c.everySettings() {
		for _, plugin := range items(d.find(pluginsKey)) {
			if id, _ := plugin.step.(string); strings.HasPrefix(id, serverName+"@") && !decided[id] {
				decided[id] = true
				if get[bool](d, pluginsKey.with(id)) {
					return d
				}
			}
		}
	}
	return nil
}
