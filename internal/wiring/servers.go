package wiring

import (
	"context"
	"slices"
	"strings"

	"stet/internal/client"
)

// serverName is what every client's settings call stet's MCP server.
const serverName = "stet"

var serverKey = jsonPath{"mcpServers", serverName}

// isServer reports whether c starts stet's MCP server.
func isServer(c call) bool {
	return isPortableServer(c) || slices.ContainsFunc(c.argv(noEnv), serverBinary.is)
}

func nameTaken(file string) error {
	return problemf("rename that server, then run the command again", "%s has a server called %q that does not run %s", file, serverName, serverBinary.name)
}

// A serverList is the settings that name MCP servers.
type serverList interface {
	// server returns how the one called stet is started, and whether it is listed.
	server() (call, bool)
	// setServer gives args only to a server that is not yet listed.
	setServer(command string, args ...string) error
	dropServer() error
}

type jsonServers struct{ *document }

func (d jsonServers) server() (call, bool) {
	server := get[call](d.document, serverKey)
	server.Args = append([]string{}, server.Args...) // never a line for the shell
	return server, d.find(serverKey) != nil
}

func (d jsonServers) setServer(command string, args ...string) error {
	if err := d.checkNotBare(); err != nil {
		return err
	}
	isNew := d.find(serverKey) == nil
	d.set(serverKey.with("command"), command)
	if isNew && len(args) > 0 {
		d.set(serverKey.with("args"), args)
	}
	return nil
}

func (d jsonServers) dropServer() error {
	d.delete(serverKey)
	return nil
}

// bareServers returns the servers at the top of a list that has no "mcpServers", which is a form that Copilot CLI reads.
func (d *document) bareServers() []item {
	if !strings.HasSuffix(d.name, "mcp.json") || d.find(serverKey[:1]) != nil {
		return nil
	}
	return slices.DeleteFunc(items(&d.root), func(it item) bool {
		return d.find(jsonPath{it.step, "command"}) == nil && d.find(jsonPath{it.step, "url"}) == nil
	})
}

func (d *document) checkNotBare() error {
	if len(d.bareServers()) == 0 {
		return nil
	}
	return problemf(`put them inside "mcpServers": {…}, then run the command again`,
		`%s lists its servers outside "mcpServers", so they would be ignored once stet's is added`, d.name)
}

// addServer lists the MCP server. An entry that works is left as the person wrote it.
func (c *settings) addServer(ctx context.Context, p *Plan, shared, inherited bool) error {
	server, listed := c.servers.server()
	switch {
	case !listed:
		delete(c.serversFile.recorded, inheritedServer)
	case !isServer(server):
		return nameTaken(c.serversFile.name)
	case inherited:
		c.serversFile.recorded[inheritedServer] = ""
	}
	if listed && !serverBinary.is(server.Command) {
		return nil
	}
	want, err := serverBinary.program(ctx, shared)
	if err != nil || want == server.Command {
		return err
	}
	_, handWritten := c.serversFile.recorded[inheritedServer]
	if _, err := resolve(p.root, server.Command); listed && err == nil && handWritten && !shared {
		return nil
	}
	if p.user {
		return c.servers.setServer(want, client.UserFlag)
	}
	return c.servers.setServer(want)
}
