package wiring

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"

	"stet/internal/client"
	"stet/internal/plain"
)

// A hooksEditor edits the settings of a client that has one file of hooks for a
// project, with no personal file beside it.
type hooksEditor struct {
	*client.Client
	// checkTrust looks for what the person has yet to allow.
	checkTrust func(*Plan, *settings, *Status)
}

func (l hooksEditor) hooksFile() string { return l.HookFiles[0] }

// settings are the files that a [hooksEditor] edits in one project.
type settings struct {
	hooks       *document
	servers     serverList
	serversFile *file
}

func (l hooksEditor) hooksRoot(p *Plan) string {
	if l.UsesMainCheckout {
		return p.repo.inMain(p.root)
	}
	return p.root
}

// open reads the settings. It returns those that it got to, even with an error.
func (l hooksEditor) open(p *Plan) (c *settings, err error) {
	c = &settings{}
	hooksPath, serversPath := filepath.Join(l.hooksRoot(p), l.hooksFile()), filepath.Join(p.root, l.ServerFile)
	if p.user {
		hooksPath, serversPath = l.UserHooks(), l.UserServers()
	}
	for _, path := range []string{hooksPath, serversPath} {
		if err := p.checkOwn(path, inHome(l.Dir)); err != nil {
			return c, err
		}
	}
	d, err := p.openAs(hooksPath, l.Format)
	if err != nil {
		return c, err
	}
	c.hooks = d
	if err := d.expect('{', hooksKey); err != nil {
		return c, err
	}
	for _, sub := range l.Hooks() {
		if err := d.expect('[', hooksKey.with(sub.Event)); err != nil {
			return c, err
		}
	}
	if c.serversFile, err = p.open(serversPath); err != nil {
		return c, err
	}
	if filepath.Ext(l.ServerFile) == ".toml" {
		c.servers, err = openTOML(c.serversFile)
		return c, err
	}
	if serversPath != hooksPath {
		if d, err = p.openAs(serversPath, l.Format); err != nil {
			return c, err
		}
	}
	c.servers = jsonServers{d}
	return c, d.expect('{', serverKey[:1], serverKey)
}

func (l hooksEditor) add(ctx context.Context, p *Plan, o Options) error {
	c, err := l.open(p)
	if err != nil {
		return err
	}
	d, found := c.hooks, c.hooks.hooks()
	committed := len(found) > 0 && d.wiredIn(ctx, "HEAD")
	if committed {
		d.recorded[inheritedWiring] = ""
	} else {
		delete(d.recorded, inheritedWiring)
	}
	// Wiring that the team has committed without a path must not get one now.
	shared := o.Shared || len(found) > 0 && found[0].argv(noEnv)[0] == hookBinary.name && (committed || d.wiredIn(ctx, ""))
	run, err := l.hookCall(ctx, p, o.Command, shared)
	if err != nil {
		return err
	}
	l.addVersion(d)
	wanted := l.wanted(run)
	// A changed hook must be trusted again. So an existing personal hook gets no suffix, unless its failure would block the agent.
	if l.BlocksOnFailure || shared || len(found) == 0 || found[0].hasExitSuffix() {
		for i, w := range wanted {
			wanted[i].call = w.call.then(l.exitSuffix(w.event))
		}
	}
	l.setHooks(p, d, wanted)
	inherited := len(found) == 0 || committed
	if err := c.addServer(ctx, p, shared, inherited); err != nil {
		return err
	}
	if err := l.addToFirstList(ctx, p, shared, inherited); err != nil {
		return err
	}

	server, _ := c.servers.server()
	if config, ok := c.servers.(*tomlFile); ok && config.hasOldEnv() {
		if err := config.replace(config.withCurrentEnv(), server.Command); err != nil {
			return err
		}
	}
	hookPath, serverPath := filepath.IsAbs(run.argv(noEnv)[0]), filepath.IsAbs(server.Command)
	if d.file == c.serversFile {
		return p.adviseOnCommitting(ctx, d.file, l.hooksFile(), hookPath || serverPath)
	}
	if err := p.adviseOnCommitting(ctx, d.file, l.hooksFile(), hookPath); err != nil {
		return err
	}
	return p.adviseOnCommitting(ctx, c.serversFile, l.ServerFile, serverPath)
}

func (l hooksEditor) hookCall(ctx context.Context, p *Plan, command string, shared bool) (call, error) {
	tail := " " + clientFlag + " " + l.Name
	var program string
	var err error
	if command == "" {
		program, err = hookBinary.program(ctx, shared)
	} else {
		program, err = checkCommand(ctx, p.root, command)
	}
	if err != nil {
		return call{}, err
	}
	if program == "" {
		return commandCall(command, tail), nil
	}
	program = filepath.ToSlash(program)
	if runtime.GOOS == "windows" && plain.ShellWord(program) != program { // its shells agree on no quoting
		program = hookBinary.name
	}
	return call{Command: plain.ShellWord(program) + tail}, nil
}

func (l hooksEditor) wanted(run call) (wanted []wantedHook) {
	if !l.Flat {
		run.Type = "command"
	}
	for _, sub := range l.Hooks() {
		run.Timeout = hookTimeout * l.OneSecond
		if sub.Refresh && l.EndTimeout != 0 {
			run.Timeout = l.EndTimeout
		}
		wanted = append(wanted, wantedHook{sub.Event, sub.Matcher, run})
	}
	return wanted
}

func (l hooksEditor) exitSuffix(event string) string {
	if isStart(event) && l.ShowsNotices {
		return exitZeroWithWarning
	}
	return exitZero
}

// timeoutTooShort reports a timeout under a second, which was meant in another unit.
func (l hooksEditor) timeoutTooShort(h hook) bool { return h.Timeout > 0 && h.Timeout < l.OneSecond }

// setHooks renews a hook where it stands, so that none of the person's moves.
func (l hooksEditor) setHooks(p *Plan, d *document, wanted []wantedHook) {
	for _, w := range wanted {
		hooks := d.hooks()
		i := slices.IndexFunc(hooks, w.satisfiedBy)
		if i < 0 {
			i = slices.IndexFunc(hooks, func(h hook) bool { return h.Event == w.event })
		}
		switch {
		case i < 0:
		case hooks[i].Covers(w.matcher):
			if !hooks[i].same(w.call) {
				d.set(hooks[i].at.with("command"), w.call.Command)
			}
			if l.timeoutTooShort(hooks[i]) {
				d.set(hooks[i].at.with("timeout"), w.call.Timeout)
			}
		case hooks[i].isAlone():
			d.set(hooks[i].group(), d.entry(w))
		}
	}
	before := d.otherHooks()
	d.setHooks(wanted)
	if l.TrustsByPosition && !slices.Equal(before, d.otherHooks()) {
		p.Notes = append(p.Notes, "hooks of your own have moved up in "+d.name+", so "+l.Title+" skips them until you trust them again with /hooks")
	}
}

// otherHooks returns the paths of the hooks that are not stet's.
func (d *document) otherHooks() (places []string) {
	for _, at := range d.everyHandler() {
		if !get[call](d, at).isHook() {
			places = append(places, at.String())
		}
	}
	return places
}

var versionKey = jsonPath{"version"}

func (l hooksEditor) addVersion(d *document) {
	switch stated := d.find(versionKey) != nil; {
	case l.Version == 0:
	case !stated:
		if len(items(&d.root)) > 0 {
			d.recorded[addedVersion] = ""
		}
		d.set(versionKey, l.Version)
	case len(items(&d.root)) == 1:
		d.recorded[inheritedVersion] = ""
	}
}

func (l hooksEditor) removeVersion(d *document) {
	_, ours := d.recorded[addedVersion]
	_, kept := d.recorded[inheritedVersion]
	delete(d.recorded, addedVersion)
	delete(d.recorded, inheritedVersion)
	// Hooks that the person has added since may need it.
	if l.Version != 0 && !kept && (ours || len(items(&d.root)) == 1) {
		d.delete(versionKey)
	}
}

func (l hooksEditor) remove(ctx context.Context, p *Plan, o Options) error {
	c, err := l.open(p)
	if err != nil {
		return err
	}
	// Earlier versions took their own wiring for the team's, in any file that git tracked.
	if _, inherited := c.hooks.recorded[inheritedWiring]; inherited && !c.hooks.wiredIn(ctx, "HEAD") {
		delete(c.hooks.recorded, inheritedWiring)
		delete(c.serversFile.recorded, inheritedServer)
		delete(p.receipt.of(l.FirstServerFile), inheritedServer)
	}
	if server, _ := c.servers.server(); isServer(server) && !p.keepsInherited(c.serversFile, inheritedServer, l.Name, o) {
		if err := c.servers.dropServer(); err != nil {
			return err
		}
	}
	if err := l.dropFromFirstList(p, o); err != nil {
		return err
	}
	if d := c.hooks; len(d.hooks()) > 0 && !p.keepsInherited(d.file, inheritedWiring, l.Name, o) {
		l.setHooks(p, d, nil)
		l.removeVersion(d)
	}
	if err := p.dropGitExclusion(l.hooksFile()); err != nil {
		return err
	}
	return p.dropGitExclusion(l.ServerFile)
}
