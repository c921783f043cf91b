package client

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/profile"
	"stet/internal/safefile"
	"stet/internal/session"
)

// UserFlag wires a client for all of a person's repositories, and marks the hooks of that wiring.
const UserFlag = "--user"

// inUserDir returns the person's own counterpart of a file in the client's folder of a project.
func (c *Client) inUserDir(name string) string {
	return filepath.Join(c.UserDir(), name[strings.Index(name, "/")+1:])
}

// UserHooks returns the file of the hooks that run in every repository.
func (c *Client) UserHooks() string { return c.inUserDir(c.HookFiles[len(c.HookFiles)-1]) }

// UserServers returns the file of the MCP servers that start in every repository.
func (c *Client) UserServers() string {
	if c.HomeServerFile == "" {
		return c.inUserDir(cmp.Or(c.UserServerFile, c.ServerFile))
	}
	return filepath.Join(cmp.Or(os.Getenv(c.DirVariable), filepath.Dir(c.UserDir())), c.HomeServerFile)
}

// UserFiles returns what wiring with [UserFlag] writes.
func (c *Client) UserFiles() []string {
	paths := slices.Compact([]string{c.UserHooks(), c.UserServers()})
	if c.OtherServerFile != "" {
		paths = append(paths, c.inUserDir(c.OtherServerFile))
	}
	for _, command := range c.Commands {
		paths = append(paths, command.File(c.UserDir()))
	}
	return paths
}

// UserWiredDir is [WiredDir] for the person's own settings. It is "" if they have no data directory.
func UserWiredDir() string {
	data, err := profile.Dir()
	if err != nil {
		return ""
	}
	return filepath.Join(data, "wired")
}

// UserMark is [Client.WiredMark] for the person's own settings, of which they may keep several sets.
func (c *Client) UserMark() string {
	dir := UserWiredDir()
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, c.Name+"-"+session.Digest(filepath.Clean(c.UserDir()))+".on")
}

// WasUserWired is [Client.WasWired] for the person's own settings.
func (c *Client) WasUserWired() bool { return safefile.Exists(c.UserMark()) }

// HasUserHooks reports whether the person's own settings run stet.
func (c *Client) HasUserHooks() bool {
	s := ReadSettings(c.UserHooks())
	return s.plugin != "" || len(s.hooks()) > 0
}

// HasHooksIn reports whether the settings of the project at root run stet.
func (c *Client) HasHooksIn(root string) bool {
	return slices.ContainsFunc(c.HookFiles, func(name string) bool { return len(ReadSettings(filepath.Join(root, name)).hooks()) > 0 })
}

// UserWired returns the clients that were wired with [UserFlag].
func UserWired() []*Client {
	if !safefile.Exists(UserWiredDir()) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(All), func(c *Client) bool { return !c.WasUserWired() })
}

// ListsForUser reports whether the person's own command of that name is stet's file.
func (c *Client) ListsForUser(command SlashCommand) bool {
	return safefile.Exists(command.File(c.UserDir())) && command.PersonsOwn(c.UserDir()) == ""
}
