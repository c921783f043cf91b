package wiring

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"stet/internal/agentsmd"
	"stet/internal/client"
)

// opencode edits OpenCode's plugin and its list of servers, in a project or the person's own.
type opencode struct{ *client.Client }

// opencodeFiles are those of one project, or of the person.
type opencodeFiles struct {
	plugin pluginFile
	lists  []opencodeServers // the one that wins a conflict first
}

// open returns the files that it got to, even with an error.
func (e opencode) open(p *Plan) (files opencodeFiles, err error) {
	pluginPath, dir := filepath.Join(p.root, e.HookFiles[0]), p.root
	if p.user {
		pluginPath, dir = e.UserHooks(), e.UserDir()
	}
	if err := p.checkOwn(pluginPath, filepath.Dir(e.UserHooks())); err != nil {
		return files, err
	}
	f, err := p.open(pluginPath)
	if err != nil {
		return files, err
	}
	files.plugin = readPlugin(f)
	for _, name := range []string{e.OtherServerFile, e.ServerFile} {
		if err := p.checkOwn(filepath.Join(dir, name), e.UserDir()); err != nil {
			return files, err
		}
		list, err := openOpenCodeServers(p, filepath.Join(dir, name), e.Format)
		if err != nil {
			return files, err
		}
		files.lists = append(files.lists, list)
	}
	return files, nil
}

// list returns the file that has stet's server, or else the one to put it in.
func (files opencodeFiles) list() opencodeServers {
	for _, list := range files.lists {
		if _, listed := list.server(); listed {
			return list
		}
	}
	if files.lists[0].old.exists {
		return files.lists[0]
	}
	return files.lists[1]
}

// wiredIn reports whether the file is stet's plugin in a commit, or with "" in the index.
func (f pluginFile) wiredIn(ctx context.Context, commit string) bool {
	if !f.signed {
		return false
	}
	text, err := f.textIn(ctx, commit)
	return err == nil && client.IsPlugin(text)
}

func (e opencode) add(ctx context.Context, p *Plan, o Options) error {
	files, err := e.open(p)
	if err != nil {
		return err
	}
	plugin, list := files.plugin, files.list()
	if err := plugin.checkOurs(); err != nil {
		return err
	}
	committed := !p.user && plugin.wiredIn(ctx, "HEAD")
	if committed {
		plugin.recorded[inheritedWiring] = ""
	} else {
		delete(plugin.recorded, inheritedWiring)
	}
	// Wiring that the team has committed without a path must not get one now.
	shared := o.Shared || !p.user && plugin.signed && plugin.argv[0] == hookBinary.name && (committed || plugin.wiredIn(ctx, ""))
	argv, err := e.hookArgv(ctx, p, o.Command, shared)
	if err != nil {
		return err
	}
	if text := pluginText(argv); text != withLF(plugin.old.text) {
		plugin.new = contents{text, true}
	}
	servers := settings{servers: list, serversFile: list.file}
	if err := servers.addServer(ctx, p, shared, committed || !plugin.signed && !p.receipt.marked()); err != nil || p.user {
		return err
	}
	if err := p.adviseOnCommitting(ctx, plugin.file, e.HookFiles[0], filepath.IsAbs(argv[0])); err != nil {
		return err
	}
	server, _ := list.server()
	return p.adviseOnCommitting(ctx, list.file, filepath.Base(list.path), filepath.IsAbs(server.Command))
}

// hookArgv returns what the plugin is to run. No shell reads it.
func (e opencode) hookArgv(ctx context.Context, p *Plan, command string, shared bool) (argv []string, err error) {
	var program string
	if command == "" {
		program, err = hookBinary.program(ctx, shared)
	} else {
		program, err = checkCommand(ctx, p.root, command)
	}
	argv = []string{program}
	if program == "" {
		argv = append(call{Command: shellCommand(command)}.argv(os.Getenv), "hook")
	}
	argv = append(argv, clientFlag, e.Name)
	if p.user {
		argv = append(argv, client.UserFlag)
	}
	return argv, err
}

func (e opencode) remove(ctx context.Context, p *Plan, o Options) error {
	files, err := e.open(p)
	if err != nil {
		return err
	}
	plugin := files.plugin
	if _, inherited := plugin.recorded[inheritedWiring]; inherited && !plugin.wiredIn(ctx, "HEAD") {
		delete(plugin.recorded, inheritedWiring)
		delete(files.list().recorded, inheritedServer)
	}
	if plugin.signed && !p.keepsInherited(plugin.file, inheritedWiring, e.Name, o) {
		if err := plugin.checkOurs(); err != nil {
			return err
		}
		plugin.restoreEmpty("")
	}
	for _, list := range files.lists {
		server, _ := list.server()
		switch _, inherited := list.recorded[inheritedServer]; {
		case !isServer(server):
		case p.user && inherited:
			p.Notes = append(p.Notes, list.name+" listed stet's MCP server before, and still does")
		case !p.keepsInherited(list.file, inheritedServer, e.Name, o):
			if err := list.dropServer(); err != nil {
				return err
			}
		}
	}
	for _, name := range e.Files() {
		if err := p.dropGitExclusion(name); err != nil {
			return err
		}
	}
	return nil
}

func (e opencode) inspect(ctx context.Context, p *Plan, o Options, s *Status) error {
	files, err := e.open(p)
	plugin := files.plugin
	s.Wired = plugin.signed
	if s.Wired {
		s.Files = append(s.Files, plugin.name)
		for i := range s.Events {
			s.Events[i].Wired = !plugin.edited
		}
	}
	if err != nil {
		return err
	}
	if !s.Wired {
		return s.notWired(p)
	}
	e.checkPlugin(ctx, p, plugin, o, s)
	project := p.root
	if p.user {
		project = p.project
	}
	s.checkSwitches(true, e.everySettings(project)...)
	if name := agentsmd.HiddenFromOpenCode(project); name != "" && project != "" {
		fix := "delete AGENTS.md; stet will not make it again"
		if p.user {
			fix = "delete AGENTS.md, and run: stet " + e.Name
		}
		s.warn(fix, "%s does not load %s, because the AGENTS.md that stet made comes first", e.Title, name)
	}

	list := files.list()
	server, _ := list.server()
	if !isServer(server) {
		return s.lacksServer(list.name)
	}
	s.Files = append(s.Files, list.name)
	s.verifyIn(ctx, p, list.file, serverBinary, append(server.argv(noEnv), serverBinary.versionArg))
	return nil
}

func (e opencode) checkPlugin(ctx context.Context, p *Plan, plugin pluginFile, o Options, s *Status) {
	if plugin.edited {
		s.fail("delete it, and "+s.rewire(), "%s has been edited since stet wrote it, so it may not deliver or enforce rules", plugin.name)
		return
	}
	if !plugin.isCurrent() {
		s.fail(s.rewire(), "%s was written by another version of stet", plugin.name)
	}
	if o.Shared && o.Command == "" && filepath.IsAbs(plugin.argv[0]) {
		s.fail(s.rewire()+" --project", "%s has a path on this machine, so it does not work for the team", plugin.name)
	}
	if o.User && !slices.Contains(plugin.argv, client.UserFlag) {
		s.fail(s.rewire(), "%s lacks %s, so it may answer beside a project's plugin", plugin.name, client.UserFlag)
	}
	if value := os.Getenv("OPENCODE_PURE"); value == "1" || value == "true" {
		s.fail("unset it", "OPENCODE_PURE is set, so %s loads no plugin", e.Title)
	}
	run := call{Command: plugin.argv[0], Args: plugin.argv[1:]}
	s.verifyIn(ctx, p, plugin.file, hookBinary, append(hookVersionArgv(run.plainArgv(noEnv)), clientFlag, e.Name))
}

// everySettings returns the files that can turn the server off, the one that wins a conflict first.
func (e opencode) everySettings(project string) (all []client.Settings) {
	dirs := []string{e.UserDir()}
	if project != "" {
		dirs = []string{filepath.Join(project, e.Dir), project, e.UserDir()}
	}
	for _, dir := range dirs {
		all = append(all, client.ReadSettings(filepath.Join(dir, e.OtherServerFile)), client.ReadSettings(filepath.Join(dir, e.ServerFile)))
	}
	return all
}
