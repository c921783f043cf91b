package wire

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"stet/hookcore"
)

// Claude is Claude Code. docs/claude-code.md says what goes in which file.
var Claude = Client{Name: "claude", Title: "Claude Code", add: addClaude, remove: removeClaude, inspect: inspectClaude}

const (
	claudeShared  = ".claude/settings.json"
	claudeLocal   = ".claude/settings.local.json"
	claudeServers = ".mcp.json"

	serverName  = "stet"
	serverTools = "mcp__" + serverName // as a permission, every tool of the server

	// hookTimeout, in seconds, replaces defaults of up to ten minutes.
	hookTimeout = 10
	wakeEvent   = "Stop"
)

var (
	serverPlace  = place{"mcpServers", serverName}
	enabledPlace = place{"enabledMcpjsonServers"}
	allowPlace   = place{"permissions", "allow"}
	envPlace     = place{"env"}
)

// These start a binary by the path in its variable, or else by name, so that a
// committed file suits every machine. Only a shell sees the variables in the
// local settings: Claude Code expands each ${…} in .mcp.json before it has them.
var (
	portableHook   = call{Command: `"${STET_HOOK:-stet-hook}"`}
	portableServer = call{Command: "sh", Args: []string{"-c", `[ -z "$STET_MCP" ] || exec "$STET_MCP"; exec stet-mcp`}}
)

// claudeFiles are the files that Claude Code reads for a project.
type claudeFiles struct {
	shared, servers *document
	// locals is the project's local settings and then, if that is another file,
	// the main checkout's: the only one that a launch in a subdirectory loads.
	locals []*document
	dirs   []string // that hold locals
}

func openClaude(p *Plan) (*claudeFiles, error) {
	c := &claudeFiles{dirs: []string{p.root}}
	if p.repo.main != "" && !sameFile(p.repo.main, p.root) {
		c.dirs = append(c.dirs, p.repo.main)
	}
	var err error
	if c.shared, err = openClaudeSettings(p, filepath.Join(p.root, claudeShared)); err != nil {
		return nil, err
	}
	for _, dir := range c.dirs {
		local, err := openClaudeSettings(p, filepath.Join(dir, claudeLocal))
		if err != nil {
			return nil, err
		}
		c.locals = append(c.locals, local)
	}
	if c.servers, err = p.openJSON(filepath.Join(p.root, claudeServers)); err != nil {
		return nil, err
	}
	return c, c.servers.expect('{', serverPlace[:1], serverPlace)
}

func openClaudeSettings(p *Plan, path string) (*document, error) {
	if err := p.checkOwn(path, inHome(".claude")); err != nil {
		return nil, err
	}
	d, err := p.openJSON(path)
	if err != nil {
		return nil, err
	}
	if err := d.expect('{', hooksPlace, envPlace, allowPlace[:1]); err != nil {
		return nil, err
	}
	lists := []place{enabledPlace, allowPlace}
	for _, s := range hookcore.Hooks("claude") {
		lists = append(lists, hooksPlace.with(s.Event))
	}
	return d, d.expect('[', lists...)
}

// settings returns the settings files, the one that wins a conflict first.
func (c *claudeFiles) settings() []*document { return append(slices.Clone(c.locals), c.shared) }

// server returns how the MCP server is started, and whether it is listed.
func (c *claudeFiles) server() (call, bool) { return jsonServers{c.servers}.server() }

// serverArgv returns what an entry in .mcp.json ends up running.
func (c *claudeFiles) serverArgv(server call, root string) []string {
	if server.same(portableServer) {
		return []string{cmp.Or(c.env(root)(serverBinary.variable), serverBinary.name)}
	}
	return server.argv(os.Getenv)
}

func isServer(c call) bool {
	return c.same(portableServer) || slices.ContainsFunc(c.argv(noEnv), serverBinary.is)
}

func nameTaken(file string) error {
	return problemf("rename that server, then run the command again", "%s has a server called %q that does not run %s", file, serverName, serverBinary.name)
}

// isWired reports whether d has stet's hooks, other than those that 0.37 wrote.
func isWired(d *document) bool {
	return slices.ContainsFunc(d.hooks(), func(h hook) bool { return !h.isOld() })
}

func addClaude(ctx context.Context, p *Plan, o Options) error {
	c, err := openClaude(p)
	if err != nil {
		return err
	}
	for _, d := range c.settings() {
		if d.adoptOriginals() {
			p.Notes = append(p.Notes, "the hooks in "+d.name+" had a --budget; the new ones use the default")
		}
	}
	// On a first wiring, whatever of stet's is there was put there by someone else.
	first := !isWired(c.locals[0])
	teamHooks := c.shared.hooks()
	// Hooks in two files run once only if they are the same, so the team's are
	// kept in step whether or not this run was asked to share.
	shared := o.Shared || len(teamHooks) > 0
	inherited := isWired(c.shared)
	if !inherited {
		delete(c.shared.found, theirs)
	} else if first {
		c.shared.found[theirs] = ""
	}

	wanted, hookPath, err := claudeHooks(ctx, p, o.Command, shared, teamHooks)
	if err != nil {
		return err
	}
	serverPath, err := c.addServer(ctx, p, first)
	if err != nil {
		return err
	}
	if shared {
		c.shared.setHooks(wanted)
	}
	if shared && (o.Shared || !inherited) {
		grant(c.shared, !inherited)
	}
	for _, local := range c.locals {
		unwired := !isWired(local)
		local.setHooks(wanted)
		grant(local, unwired)
		pin(local, hookBinary, hookPath)
		pin(local, serverBinary, serverPath)
		if local.new != local.old && tracked(ctx, local.path) {
			p.Notes = append(p.Notes, local.name+" is for this machine only, but git tracks it; untrack it with: git rm --cached "+local.name)
		}
	}
	if err := addCommands(ctx, p, c.dirs, o.Shared); err != nil {
		return err
	}
	return p.hide(ctx, claudeLocal, c.dirs)
}

// theirs is the receipt's key for wiring that a committed file held already.
const theirs = "wiring"

// claudeHooks returns the hooks to wire, and the path that their variable must
// hold, if any.
func claudeHooks(ctx context.Context, p *Plan, command string, shared bool, teamHooks []hook) (wanted []wantedHook, path string, err error) {
	if command == "" {
		path, err = hookBinary.locate(ctx)
	} else {
		path, err = checkCommand(ctx, p.root, command)
	}
	if err != nil {
		return nil, "", err
	}
	run := call{Command: hookBinary.name, Args: []string{}}
	switch {
	case command != "" && path == "":
		run = commandCall(command, "")
	case shared && path != "", slices.ContainsFunc(teamHooks, func(h hook) bool { return h.same(portableHook) }):
		run = portableHook
	case path != "":
		run.Command, path = path, ""
	}
	return everyClaudeHook(run), path, nil
}

// everyClaudeHook returns run as the hook of each event, and as the waker.
func everyClaudeHook(run call) (wanted []wantedHook) {
	run.Type, run.Timeout = "command", hookTimeout
	for _, s := range hookcore.Hooks("claude") {
		wanted = append(wanted, wantedHook{s.Event, s.Matcher, run})
	}
	return append(wanted, wantedHook{wakeEvent, "", run.waker()})
}

// addServer lists the MCP server, and returns the path that its variable must
// hold, if any. An entry that works is left as the person wrote it.
func (c *claudeFiles) addServer(ctx context.Context, p *Plan, first bool) (string, error) {
	server, listed := c.server()
	if listed && !isServer(server) {
		return "", nameTaken(c.servers.name)
	}
	if listed && first {
		c.servers.found[theirs] = ""
	}
	portable := server.same(portableServer)
	if listed && !portable {
		program := server.argv(os.Getenv)[0]
		_, err := resolve(p.root, program)
		if !serverBinary.is(program) || err == nil && program != serverBinary.name {
			return "", nil
		}
	}
	path, err := serverBinary.locate(ctx)
	if err != nil {
		return "", err
	}
	want := call{Command: serverBinary.name}
	switch {
	case runtime.GOOS == "windows" && path != "": // where there may be no sh
		want.Command, path = path, ""
		p.Notes = append(p.Notes, c.servers.name+" has a path on this machine; before you commit it, put stet-mcp on PATH and take the entry out")
	case runtime.GOOS != "windows" && (path != "" || portable):
		want = portableServer
	}
	switch {
	case !listed:
		delete(c.servers.found, theirs)
		want.Type = "stdio"
		c.servers.set(serverPlace, want)
	case server.Command != want.Command:
		c.servers.set(serverPlace.with("command"), want.Command)
		if want.Args != nil || portable {
			c.servers.set(serverPlace.with("args"), append([]string{}, want.Args...))
		}
	}
	return path, nil
}

// env returns the environment that Claude Code gives to what it starts.
func (c *claudeFiles) env(root string) func(string) string {
	return func(name string) string {
		if name == "CLAUDE_PROJECT_DIR" {
			return root
		}
		for _, d := range c.settings() {
			if value := get[string](d, envPlace.with(name)); value != "" {
				return value
			}
		}
		return os.Getenv(name)
	}
}

// grant lets the server start and its tools run without a question each time.
func grant(d *document, unwired bool) {
	d.enlist(enabledPlace, serverName, unwired)
	d.enlist(allowPlace, serverTools, unwired)
}

// pin sets the binary's variable to path, or takes it out.
func pin(d *document, b binary, path string) {
	if at := envPlace.with(b.variable); path == "" {
		d.delete(at)
	} else if get[string](d, at) != path {
		d.set(at, path)
	}
}

func removeClaude(ctx context.Context, p *Plan, o Options) error {
	c, err := openClaude(p)
	if err != nil {
		return err
	}
	keep := func(d *document, wired bool) bool {
		if !wired {
			delete(d.found, theirs)
		}
		return p.keeps(d.file, theirs, "claude", o)
	}
	server, _ := c.server()
	dropServer := !keep(c.servers, isServer(server)) && isServer(server)
	if dropServer {
		c.servers.delete(serverPlace)
	}
	for _, d := range c.settings() {
		wired := isWired(d)
		if keep(d, wired) {
			continue
		}
		if wired || dropServer && d != c.shared {
			pin(d, serverBinary, "")
			pin(d, hookBinary, "")
			d.delist(allowPlace, serverTools)
			d.delist(enabledPlace, serverName)
		}
		d.adoptOriginals()
		d.setHooks(nil)
	}
	if err := removeCommands(ctx, p, c.dirs, isWired(c.shared)); err != nil {
		return err
	}
	return p.unhide(claudeLocal)
}
