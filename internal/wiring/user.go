package wiring

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/client"
	"stet/internal/profile"
	"stet/internal/safefile"
)

// A userHooksEditor edits the person's own settings, which hold in every repository.
// They are not committed, so git is not consulted, and a link in them may lead anywhere.
type userHooksEditor struct{ hooksEditor }

func (c Client) userEditor() editor {
	switch e := c.editor().(type) {
	case hooksEditor:
		return userHooksEditor{e}
	case claude:
		return claudeUser{userHooksEditor{hooksEditor{c.Client, checkClaudeUser}}}
	default: // OpenCode's editor looks at Plan.user itself
		return e
	}
}

// newUserPlan starts a plan for the person's own settings. project may be "".
func (c Client) newUserPlan(project string) (*Plan, error) {
	if _, err := profile.Dir(); err != nil {
		return nil, problemf("correct that, then run the command again", "%v", err)
	}
	if !filepath.IsAbs(c.UserDir()) {
		return nil, problemf("give the home, or the variable that moves the client's settings, as an absolute path",
			"your settings for %s would be in %s, which is another place in each directory", c.Title, c.UserDir())
	}
	mark := c.UserMark()
	return &Plan{
		root: filepath.Dir(filepath.Clean(c.UserDir())), user: true, project: project,
		receipt: readReceiptAt(strings.TrimSuffix(mark, ".on")+".json", mark),
	}, nil
}

// fromHome names a path as a person would type it.
func fromHome(path string) string {
	if rest, ok := strings.CutPrefix(path, inHome("")+string(filepath.Separator)); ok && inHome("") != "" {
		return "~/" + filepath.ToSlash(rest)
	}
	return filepath.ToSlash(path)
}

// prepare opens the settings, lists the server, and returns what each hook is to run.
func (u userHooksEditor) prepare(ctx context.Context, p *Plan, o Options) (*document, call, error) {
	c, err := u.open(p)
	if err != nil {
		return nil, call{}, err
	}
	run, err := u.hookCall(ctx, p, o.Command, false)
	if err != nil {
		return nil, call{}, err
	}
	u.addVersion(c.hooks)
	firstWiring := !p.receipt.marked() && len(c.hooks.hooks()) == 0
	if err := c.addServer(ctx, p, false, firstWiring); err != nil {
		return nil, call{}, err
	}
	return c.hooks, run.then(" " + client.UserFlag), nil
}

func (u userHooksEditor) add(ctx context.Context, p *Plan, o Options) error {
	d, run, err := u.prepare(ctx, p, o)
	if err != nil {
		return err
	}
	wanted := u.wanted(run)
	for i, w := range wanted {
		wanted[i].call = w.call.then(u.exitSuffix(w.event))
	}
	u.setHooks(p, d, wanted)
	return nil
}

func (u userHooksEditor) remove(_ context.Context, p *Plan, _ Options) error {
	c, err := u.open(p)
	if err != nil {
		return err
	}
	return u.removeHooksAndServer(p, c)
}

func (u userHooksEditor) removeHooksAndServer(p *Plan, c *settings) error {
	_, inherited := c.serversFile.recorded[inheritedServer]
	if server, _ := c.servers.server(); isServer(server) && inherited {
		p.Notes = append(p.Notes, c.serversFile.name+" listed stet's MCP server before, and still does")
	} else if isServer(server) {
		if err := c.servers.dropServer(); err != nil {
			return err
		}
	}
	if len(c.hooks.hooks()) > 0 {
		u.setHooks(p, c.hooks, nil)
		u.removeVersion(c.hooks)
	}
	return nil
}

func (u userHooksEditor) inspect(ctx context.Context, p *Plan, o Options, s *Status) error {
	err := u.hooksEditor.inspect(ctx, p, o, s)
	if s.Wired {
		s.checkSwitches(true, u.everySettings(p)...)
	}
	return err
}

// everySettings returns the files that can turn the wiring off, the one that wins a conflict first.
func (u userHooksEditor) everySettings(p *Plan) (all []client.Settings) {
	if u.Client == client.Claude {
		all = settingsOf(managedSettings()...)
	}
	var paths []string
	if p.project != "" {
		for _, name := range append(slices.Concat(u.SwitchFiles, u.HookFiles), u.ServerFile) {
			paths = append(paths, filepath.Join(p.project, name))
		}
	}
	for _, path := range slices.Compact(append(paths, u.UserHooks(), u.UserSettings())) {
		all = append(all, client.ReadSettings(path))
	}
	return all
}

// claudeUser adds what only Claude Code has: the waker, a permission and slash commands.
// The server is not put in enabledMcpjsonServers, where it would approve any clone's server of that name.
type claudeUser struct{ userHooksEditor }

func (u claudeUser) add(ctx context.Context, p *Plan, o Options) error {
	d, run, err := u.prepare(ctx, p, o)
	if err != nil {
		return err
	}
	if err := d.expect('{', allowKey[:1]); err != nil {
		return err
	}
	if err := d.expect('[', allowKey); err != nil {
		return err
	}
	found, wanted := d.hooks(), everyClaudeHook(run)
	for i, w := range wanted {
		wanted[i].call = w.call.then(claudeExitSuffix(w))
	}
	d.setHooks(wanted)
	d.addToList(allowKey, serverTools, !p.receipt.marked() && len(found) == 0)
	for _, c := range u.Commands {
		if c.PersonsOwn(u.UserDir()) != "" {
			continue
		}
		f, err := p.open(c.File(u.UserDir()))
		if err != nil {
			return err
		}
		if !isCurrent(c, f.old.text) {
			f.new = contents{commandText(c), true}
		}
	}
	return nil
}

func (u claudeUser) remove(_ context.Context, p *Plan, _ Options) error {
	c, err := u.open(p)
	if err != nil {
		return err
	}
	if len(c.hooks.hooks()) > 0 || p.receipt.marked() {
		c.hooks.removeFromList(allowKey, serverTools)
	}
	for _, command := range u.Commands {
		path := command.File(u.UserDir())
		if text, _ := safefile.Read(path, maxFileSize); client.Signed(string(text)) {
			f, err := p.open(path)
			if err != nil {
				return err
			}
			f.new = contents{}
		}
	}
	return u.removeHooksAndServer(p, c)
}

func checkClaudeUser(p *Plan, c *settings, s *Status) {
	checkWaker(s, c.hooks.hooks())
	checkManagedOnly(s)
	if !c.hooks.lists(allowKey, serverTools, serverTools+"__*") {
		s.warn(s.rewire(), "Claude Code will ask before it uses stet's MCP server")
	}
	dir := client.Claude.UserDir()
	for _, command := range client.Claude.Commands {
		text, _ := safefile.Read(command.File(dir), maxFileSize)
		switch own := command.PersonsOwn(dir); {
		case own != "":
			s.warn("in a terminal, use: stet "+command.Verb, "/%s is not stet's, because %s is your own", command.Name, p.relative(own))
		case isCurrent(command, string(text)):
			s.Commands = append(s.Commands, "/"+command.Name)
		default:
			s.warn(s.rewire(), "missing or out of date: /%s", command.Name)
		}
	}
}

// mode returns the permissions of a new file. The person's own settings are private, since a client may put keys in them.
func (p *Plan) mode() os.FileMode {
	if p.user {
		return 0o600
	}
	return 0o666
}
