package wiring

import (
	"context"
	"runtime"
	"slices"

	"stet/internal/client"
)

func (claude) inspect(ctx context.Context, p *Plan, o Options, s *Status) error {
	c, err := openClaude(p)
	if err != nil {
		return err
	}
	checkInstalledPlugin(s)
	var hooks []hook
	for _, d := range c.settings() {
		d.normalizeNodeHooks()
		if found := d.hooks(); len(found) > 0 {
			hooks = append(hooks, found...)
			s.Files = append(s.Files, d.name)
		}
	}
	s.Wired = len(hooks) > 0
	if !s.Wired {
		return c.inspectPlugin(ctx, p, o, s)
	}
	checkEvents(s, slices.DeleteFunc(slices.Clone(hooks), hook.isWaker))
	checkWaker(s, hooks)
	s.checkPowerShell(hooks)
	c.checkSafety(ctx, s, hooks)
	checkCommands(p, s)
	c.checkCoverage(p, o, s)
	c.checkSwitches(s)

	env := c.env(p.root)
	var tried [][]string
	for _, h := range hooks {
		versionArgv := hookVersionArgv(h.plainArgv(env))
		if !slices.ContainsFunc(tried, func(q []string) bool { return slices.Equal(q, versionArgv) }) {
			tried = append(tried, versionArgv)
			s.verify(ctx, p.root, probe{hookBinary, versionArgv, c.personal(ctx, h.doc)})
		}
	}
	server, _ := c.server()
	if !isServer(server) {
		return s.lacksServer(c.servers.name)
	}
	s.Files = append(s.Files, c.servers.name)
	s.verify(ctx, p.root, probe{serverBinary, append(c.serverArgv(server, p.root), serverBinary.versionArg), c.personal(ctx, c.servers)})
	return nil
}

// personal reports whether no committed file affects which program d starts.
func (c *claudeFiles) personal(ctx context.Context, d *document) bool {
	return !slices.ContainsFunc(append(c.settings(), c.servers), func(other *document) bool {
		steers := other == d || other.find(envKey.with(hookBinary.variable)) != nil || other.find(envKey.with(serverBinary.variable)) != nil
		return steers && mayComeFromClone(ctx, other.path)
	})
}

// checkWaker looks at the hook that brings a verdict to an idle session.
func checkWaker(s *Status, hooks []hook) {
	i := slices.IndexFunc(hooks, func(h hook) bool { return h.isWaker() && !h.Rewake })
	if i >= 0 {
		s.fail(s.rewire(), `the %s hook in %s lacks "asyncRewake", so it holds up the session`, client.WakeFlag, hooks[i].doc.name)
	} else if !slices.ContainsFunc(hooks, func(h hook) bool { return h.isWaker() && h.Event == wakeEvent && !h.Unreliable }) {
		s.warn(s.rewire(), "no %s hook has %s, so a verdict does not wake an idle session", wakeEvent, client.WakeFlag)
	}
}

// checkSafety looks for entries that do harm in another client that reads these files.
func (c *claudeFiles) checkSafety(ctx context.Context, s *Status, hooks []hook) {
	const drops = `a client that drops "args", such as Copilot CLI,`
	for _, d := range c.settings() {
		has := func(wrong func(hook) bool) bool {
			return slices.ContainsFunc(hooks, func(h hook) bool { return h.doc == d && wrong(h) })
		}
		// On Windows a path has no form that every shell reads.
		changes := func(h hook) bool { return h.needsArgs() && (len(h.Args) > 0 || runtime.GOOS != "windows") }
		if has(func(h hook) bool { return changes(h) && !h.isWaker() }) {
			s.fail(s.rewire(), "in %s a hook in %s runs another command", drops, d.name)
		} else if has(changes) {
			s.warnOutdated(s.rewire(), "in %s the %s hook in %s is a second %s hook", drops, client.WakeFlag, d.name, wakeEvent)
		}
		if has(func(h hook) bool { return !h.hasExitSuffix() && !h.isWaker() }) && (d == c.shared || tracked(ctx, d.path)) {
			s.fail(s.rewire(), "the hooks in %s fail wherever stet is missing, and Copilot CLI then denies every tool call", d.name)
		}
	}
	if server, _ := c.server(); server.same(shellServer) {
		s.fail(s.rewire(), "in %s the server in %s is a bare sh, which runs what it is sent", drops, c.servers.name)
	}
}

// checkCoverage looks for people and directories that the wiring leaves out.
func (c *claudeFiles) checkCoverage(p *Plan, o Options, s *Status) {
	if o.Shared && !hasAllHooks(c.shared) {
		s.fail(s.rewire()+" --project", "%s lacks hooks, so the team does not get them", c.shared.name)
	}
	main := c.locals[len(c.locals)-1]
	switch {
	case p.gitRefusal != nil:
	case p.repo.main == "":
		s.warn("start Claude Code in "+p.root+", or run: git init", "outside a git repository, a launch in a subdirectory loads no hooks")
	case !hasAllHooks(main) && !slices.ContainsFunc(s.Events, func(e Event) bool { return !e.Wired && client.LostWithout(e.Name) == "" }):
		s.warn(s.rewire(), "a launch in a subdirectory loads only %s, which lacks hooks", main.name)
	}
}

func hasAllHooks(d *document) bool {
	hooks := d.hooks()
	for _, sub := range client.Claude.Hooks() {
		if client.LostWithout(sub.Event) == "" && !slices.ContainsFunc(hooks, func(h hook) bool {
			return h.Event == sub.Event && !h.isWaker() && h.Covers(client.Claude.GateMatcher(sub.Matcher))
		}) {
			return false
		}
	}
	return true
}
