package wiring

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"stet/internal/client"
)

// claude edits the settings of Claude Code, which has personal ones beside the team's.
type claude struct{}

// wakeEvent is the one after which the waker runs.
const wakeEvent = "Stop"

// These start a binary by the path in its variable, or else by name, so that a
// committed file suits every machine. Only a shell sees the variables in the
// local settings: Claude Code expands each ${…} in .mcp.json before it has them.
//
// Claude Code drops the plugin's server only if the project's has the same command
// line. So with the plugin, portableServer and stet-mcp on PATH, it lists each tool twice.
var (
	portableHook = call{Command: `"${STET_HOOK:-stet-hook}"`}
	// nice only starts the shell. Without its arguments it does nothing, where sh
	// would run whatever the client sends.
	portableServer = call{Command: "nice", Args: []string{"-n", "0", "sh", "-c", serverScript}}
	// shellServer is the unsafe form, which earlier versions wrote.
	shellServer = call{Command: "sh", Args: []string{"-c", serverScript}}
)

const serverScript = `[ -z "$STET_MCP" ] || exec "$STET_MCP"; exec stet-mcp`

func isPortableServer(c call) bool { return c.same(portableServer) || c.same(shellServer) }

// isWired reports whether d has stet's hooks, other than those that 0.37 wrote.
func isWired(d *document) bool {
	return slices.ContainsFunc(d.hooks(), func(h hook) bool { return !h.isOld() })
}

func (claude) add(ctx context.Context, p *Plan, o Options) error {
	c, err := openClaude(p)
	if err != nil {
		return err
	}
	for _, d := range c.settings() {
		if d.normalizeNodeHooks() {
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
		delete(c.shared.recorded, inheritedWiring)
	} else if first {
		c.shared.recorded[inheritedWiring] = ""
	}

	wanted, hookPath, err := claudeHooks(ctx, p, o.Command, shared || tracked(ctx, c.locals[0].path), teamHooks)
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
		allowServer(c.shared, !inherited)
	}
	for _, local := range c.locals {
		unwired := !isWired(local)
		local.setHooks(wanted)
		allowServer(local, unwired)
		setPathVariable(local, hookBinary, hookPath)
		setPathVariable(local, serverBinary, serverPath)
		if local.new != local.old && tracked(ctx, local.path) {
			p.Notes = append(p.Notes, local.name+" is for this machine only, but git tracks it; untrack it with: git rm --cached "+local.name)
		}
	}
	if err := addCommands(ctx, p, c.dirs, o.Shared); err != nil {
		return err
	}
	return p.excludeFromGit(ctx, client.ClaudeLocal, c.dirs)
}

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
	case shared && path != "", slices.ContainsFunc(teamHooks, func(h hook) bool { return strings.HasPrefix(h.Command, portableHook.Command) }):
		run = portableHook
	case path != "":
		run.Command = path
		path = ""
	}
	// Only a person's own hook, which needs no quotes, does without a shell.
	if shared || run.needsArgs() && runtime.GOOS != "windows" {
		run = run.inShell()
	}
	wanted = everyClaudeHook(run)
	for i, w := range wanted {
		wanted[i].call = w.call.then(claudeExitSuffix(w))
	}
	return wanted, path, nil
}

// claudeExitSuffix returns the exit suffix for a hook, or "" if it can have none.
func claudeExitSuffix(w wantedHook) string {
	switch {
	case w.call.Args != nil:
		return ""
	case w.call.Rewake:
		return exitZeroUnlessWaking
	case isStart(w.event):
		return exitZeroWithWarning
	}
	return exitZero
}

// everyClaudeHook returns run as the hook of each event, and as the waker.
func everyClaudeHook(run call) (wanted []wantedHook) {
	run.Type, run.Timeout = "command", hookTimeout
	for _, s := range client.Claude.Hooks() {
		wanted = append(wanted, wantedHook{s.Event, s.Matcher, run})
	}
	return append(wanted, wantedHook{wakeEvent, "", run.waker()})
}

// allowServer lets the server start and its tools run without a question each time.
func allowServer(d *document, unwired bool) {
	d.addToList(enabledKey, serverName, unwired)
	d.addToList(allowKey, serverTools, unwired)
}

// setPathVariable sets the binary's variable to path, or takes it out.
func setPathVariable(d *document, b binary, path string) {
	if at := envKey.with(b.variable); path == "" {
		d.delete(at)
	} else if get[string](d, at) != path {
		d.set(at, path)
	}
}

func (claude) remove(ctx context.Context, p *Plan, o Options) error {
	c, err := openClaude(p)
	if err != nil {
		return err
	}
	keep := func(d *document, wired bool) bool {
		if !wired {
			delete(d.recorded, inheritedWiring)
		}
		return p.keepsInherited(d.file, inheritedWiring, "claude", o)
	}
	server, _ := c.server()
	dropServer := !keep(c.servers, isServer(server)) && isServer(server)
	if dropServer {
		c.servers.delete(serverKey)
	}
	for _, d := range c.settings() {
		wired := isWired(d)
		if keep(d, wired) {
			continue
		}
		if wired || dropServer && d != c.shared {
			setPathVariable(d, serverBinary, "")
			setPathVariable(d, hookBinary, "")
			d.removeFromList(allowKey, serverTools)
			d.removeFromList(enabledKey, serverName)
		}
		d.normalizeNodeHooks()
		d.setHooks(nil)
	}
	if err := removeCommands(ctx, p, c.dirs, isWired(c.shared)); err != nil {
		return err
	}
	return p.dropGitExclusion(client.ClaudeLocal)
}
