package wiring

import (
	"cmp"
	"context"
	"os"
	"runtime"
)

// server returns how the MCP server is started, and whether it is listed.
func (c *claudeFiles) server() (call, bool) { return jsonServers{c.servers}.server() }

// serverArgv returns what an entry in .mcp.json ends up running.
func (c *claudeFiles) serverArgv(server call, root string) []string {
	if isPortableServer(server) {
		return []string{cmp.Or(c.env(root)(serverBinary.variable), serverBinary.name)}
	}
	return server.argv(os.Getenv)
}

// addServer lists the MCP server, and returns the path that its variable must
// hold, if any. An entry that works is left as the person wrote it.
func (c *claudeFiles) addServer(ctx context.Context, p *Plan, first bool) (string, error) {
	server, listed := c.server()
	if listed && !isServer(server) {
		return "", nameTaken(c.servers.name)
	}
	if err := c.servers.checkNotBare(); err != nil {
		return "", err
	}
	if listed && first {
		c.servers.recorded[inheritedWiring] = ""
	}
	portable := isPortableServer(server)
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
		want.Command = path
		path = ""
		p.Notes = append(p.Notes, c.servers.name+" has a path on this machine; before you commit it, put stet-mcp on PATH and take the entry out")
	case runtime.GOOS != "windows" && (path != "" || portable):
		want = portableServer
	}
	switch {
	case !listed:
		delete(c.servers.recorded, inheritedWiring)
		want.Type = "stdio"
		c.servers.set(serverKey, want)
	case server.Command != want.Command:
		c.servers.set(serverKey.with("command"), want.Command)
		if want.Args != nil || portable {
			c.servers.set(serverKey.with("args"), append([]string{}, want.Args...))
		}
	}
	return path, nil
}
