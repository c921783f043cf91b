package wire

import (
	"context"
	"path/filepath"
	"strings"

	"stet/canon"
	"stet/internal/hookspec"
	"stet/internal/journal"
)

var pluginsPlace = place{"enabledPlugins"}

// inspectPlugin is the status of a project whose settings have none of stet's hooks.
func (c *claudeFiles) inspectPlugin(ctx context.Context, p *Plan, o Options, s *Status) error {
	const unwired = "Claude Code is not wired to stet in this project"
	ran := false
	if store, err := canon.Open(p.root); err == nil {
		_, ran = journal.LastFired(store.StateDir(), hookspec.PluginEvent)
	}
	enabler := c.enablesPlugin()
	switch {
	case enabler == nil && !ran:
		return problemf(s.rewire(), unwired)
	case enabler == nil:
		return problemf("keep starting Claude Code with --plugin-dir, or "+s.rewire(), unwired+"; the stet plugin has run here, but no settings enable it")
	case o.Shared:
		return problemf(s.rewire()+" --project", unwired+", except by the stet plugin, which the team may not have")
	}
	s.Wired, s.Files = true, append(s.Files, enabler.name+" (the stet plugin)")
	for i := range s.Events {
		s.Events[i].Wired = true
	}
	for _, command := range hookspec.ClaudeCommands {
		s.Commands = append(s.Commands, "/"+command.InPlugin())
	}
	if !ran {
		s.warn("start Claude Code here, and look at /plugin", "the stet plugin is enabled, but has not run in this project")
	}
	c.checkHooksOn(s)
	s.verify(ctx, p.root, probe{hookBinary, hookQuestion(portableHook.argv(c.env(p.root))), false})
	s.verify(ctx, p.root, probe{serverBinary, []string{serverBinary.name, serverBinary.ask}, false})
	return nil
}

// enablesPlugin returns the settings that turn stet's plugin on, from any marketplace, or nil.
func (c *claudeFiles) enablesPlugin() *document {
	all := c.settings()
	if user, err := consult(filepath.Join(userClaudeDir(), "settings.json"), format{}); err == nil {
		all = append(all, user)
	}
	decided := map[string]bool{}
	for _, d := range all {
		for _, plugin := range items(d.find(pluginsPlace)) {
			if id, _ := plugin.step.(string); strings.HasPrefix(id, serverName+"@") && !decided[id] {
				if decided[id] = true; get[bool](d, pluginsPlace.with(id)) {
					return d
				}
			}
		}
	}
	return nil
}
