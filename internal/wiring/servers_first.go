package wiring

import (
	"context"
	"path/filepath"
	"strings"

	"stet/internal/client"
	"stet/internal/safefile"
)

// The server must also be in a client's FirstServerFile, while that exists. It
// stays in the client's own list too, for when the other file is gone.

func (l hooksEditor) openFirstList(p *Plan) (c *settings, exists bool, err error) {
	path := filepath.Join(p.root, l.FirstServerFile)
	if l.FirstServerFile == "" || p.user || !safefile.Exists(path) {
		return nil, false, nil
	}
	d, err := p.openJSON(path)
	if err != nil {
		return nil, true, err
	}
	return &settings{servers: jsonServers{d}, serversFile: d.file}, true, d.expect('{', serverKey[:1], serverKey)
}

// sharesFirstList reports whether the client that owns that file is wired too. The entry is then that client's.
func (l hooksEditor) sharesFirstList(p *Plan) bool {
	for _, other := range client.All {
		if other.ServerFile == l.FirstServerFile && other.HasHooksIn(p.root) {
			return true
		}
	}
	return false
}

func (l hooksEditor) addToFirstList(ctx context.Context, p *Plan, shared, inherited bool) error {
	c, exists, err := l.openFirstList(p)
	if err != nil || !exists {
		return err
	}
	if server, _ := c.servers.server(); isServer(server) && l.sharesFirstList(p) {
		return nil
	}
	if err := c.addServer(ctx, p, shared, inherited); err != nil {
		return err
	}
	server, _ := c.servers.server()
	return p.adviseOnCommitting(ctx, c.serversFile, l.FirstServerFile, filepath.IsAbs(server.Command))
}

func (l hooksEditor) dropFromFirstList(p *Plan, o Options) error {
	c, exists, err := l.openFirstList(p)
	if err != nil || !exists || l.sharesFirstList(p) {
		return err
	}
	if server, _ := c.servers.server(); !isServer(server) || p.keepsInherited(c.serversFile, inheritedServer, l.Name, o) {
		return nil
	}
	return c.servers.dropServer()
}

// checkUnreadServers warns of the person's servers that a client no longer starts, since its FirstServerFile exists.
func (s *Status) checkUnreadServers(root string, of *client.Client) {
	first, errFirst := readDocument(filepath.Join(root, of.FirstServerFile), format{})
	own, errOwn := readDocument(filepath.Join(root, of.ServerFile), format{})
	if errFirst != nil || errOwn != nil || !first.old.exists {
		return
	}
	var unread []string
	for _, server := range append(items(own.find(serverKey[:1])), own.bareServers()...) {
		if name, _ := server.step.(string); name != serverName && first.find(serverKey[:1].with(name)) == nil {
			unread = append(unread, name)
		}
	}
	if len(unread) > 0 {
		s.warn("copy them to "+of.FirstServerFile, "%s reads %s in place of %s, so it does not start these servers: %s",
			of.Title, of.FirstServerFile, of.ServerFile, strings.Join(unread, ", "))
	}
}
