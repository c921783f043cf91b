package wiring

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"stet/internal/client"
)

func (l hooksEditor) inspect(ctx context.Context, p *Plan, o Options, s *Status) error {
	c, err := l.open(p)
	var hooks []hook
	if c.hooks != nil {
		hooks = c.hooks.hooks()
	}
	s.Wired = len(hooks) > 0
	if s.Wired {
		s.Files = append(s.Files, c.hooks.name)
		checkEvents(s, slices.DeleteFunc(slices.Clone(hooks), hook.isWaker))
	}
	if err != nil {
		return err
	}
	if !s.Wired {
		return s.notWired(p)
	}
	l.checkCalls(hooks, o, s)
	if top := p.repo.top; l.HooksAtTopOnly && top != "" && !sameFile(top, p.root) && !l.HasHooksIn(top) {
		s.fail("run: stet "+l.Name+" remove, and then: stet "+l.Name+" "+client.UserFlag,
			"%s loads hooks only from the top of the repository, %s, so nothing is gated in this project", l.Title, top)
	}
	if !p.user && !l.BlocksOnFailure && !hooks[0].hasExitSuffix() && c.hooks.wiredIn(ctx, "") {
		s.warnOutdated(s.rewire()+" --project", "the hooks in %s fail at every event wherever stet is missing", c.hooks.name)
	}

	var tried [][]string
	for _, h := range hooks {
		versionArgv := append(hookVersionArgv(h.plainArgv(os.Getenv)), clientFlag, l.Name)
		if !slices.ContainsFunc(tried, func(q []string) bool { return slices.Equal(q, versionArgv) }) {
			tried = append(tried, versionArgv)
			s.verifyIn(ctx, p, c.hooks.file, hookBinary, versionArgv)
		}
	}
	err = l.checkServer(ctx, p, c, s)
	l.checkTrust(p, c, s)
	return err
}

// checkServer looks at the list of servers that the client reads.
func (l hooksEditor) checkServer(ctx context.Context, p *Plan, c *settings, s *Status) error {
	first, exists, err := l.openFirstList(p)
	if err != nil {
		return err
	}
	if exists {
		c = first
		s.checkUnreadServers(p.root, l.Client)
	}
	server, _ := c.servers.server()
	if !isServer(server) {
		return s.lacksServer(c.serversFile.name)
	}
	argv := server.argv(os.Getenv)
	if isPortableServer(server) { // only Claude Code sets its variable from the settings
		argv = []string{cmp.Or(os.Getenv(serverBinary.variable), serverBinary.name)}
	}
	s.Files = slices.Compact(append(s.Files, c.serversFile.name))
	s.verifyIn(ctx, p, c.serversFile, serverBinary, append(argv, serverBinary.versionArg))
	return nil
}

// checkCalls looks for hooks that start, but would not do their job.
func (l hooksEditor) checkCalls(hooks []hook, o Options, s *Status) {
	report := func(wrong func(hook) bool, fix, what string) {
		if i := slices.IndexFunc(hooks, wrong); i >= 0 {
			s.fail(fix, "the %s hook in %s %s", hooks[i].Event, hooks[i].doc.name, what)
		}
	}
	report(func(h hook) bool { return !h.namesClient(l.Name) }, s.rewire(), "lacks "+clientFlag+" "+l.Name)
	report(func(h hook) bool { return o.User && !slices.Contains(h.argv(noEnv), client.UserFlag) },
		s.rewire(), "lacks "+client.UserFlag+", so it may answer beside a project's hook")
	s.checkPowerShell(hooks)
	report(l.timeoutTooShort, s.rewire(), "has a timeout of less than a second")
	report(func(h hook) bool { return l.BlocksOnFailure && h.namesClient(l.Name) && !h.hasExitSuffix() },
		s.rewire(), `lacks "; exit 0", so it blocks `+l.Title+" wherever stet is missing")
	report(func(h hook) bool { return o.Shared && o.Command == "" && filepath.IsAbs(h.argv(noEnv)[0]) },
		s.rewire()+" --project", "has a path on this machine, so it does not work for the team")
}

// verifyIn runs a program that f names. A shared file has only the program's
// name, and then it is for the person to put that on PATH.
func (s *Status) verifyIn(ctx context.Context, p *Plan, f *file, b binary, versionArgv []string) {
	if _, err := resolve(p.root, versionArgv[0]); err != nil && versionArgv[0] == b.name {
		if path, err := b.locate(ctx); err == nil {
			s.Programs = append(s.Programs, Program{Name: b.name})
			s.requireStep("add "+filepath.Dir(path)+" to PATH", "%s starts %s, which is not on PATH", f.name, b.name)
			return
		}
	}
	s.verify(ctx, p.root, probe{b, versionArgv, !s.glance && (p.user || !mayComeFromClone(ctx, f.path))})
}

// warnOfTrust is for a client whose trust stet cannot read.
func warnOfTrust(_ *Plan, _ *settings, s *Status) {
	s.warn("in "+s.client.Title+", trust the workspace and enable the stet server",
		"%s skips the hooks of a workspace that you have not trusted, and stet cannot see whether you have", s.client.Title)
}
