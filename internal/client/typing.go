package client

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/plain"
	"stet/internal/session"
)

// Typing is how the person gives stet a command where they are.
type Typing string

// The places to type a command. In a chat, the value is what goes before the command's name.
const (
	InShell  Typing = ""
	InChat   Typing = "/stet "
	InPlugin Typing = "/stet:"
)

// Typing returns how a person in this client gives a command to the project
// with that root and state directory. A nil client is a terminal.
func (c *Client) Typing(root, state string) Typing {
	if c == nil {
		return InShell
	}
	command, ok := c.CommandNamed("stet")
	if !ok {
		return InShell
	}
	if c.ListsForUser(command) || c.Lists(command, root, filepath.Dir(state)) && command.PersonsOwn(c.UserDir()) == "" {
		return InChat
	}
	if _, loaded := session.LastFired(state, PluginEvent); loaded {
		return InPlugin
	}
	return InShell
}

// Parent returns the client that this process runs under. It is nil if there is
// none, or if one client was started from another.
func Parent() *Client {
	found := slices.DeleteFunc(slices.Clone(All), func(c *Client) bool { return os.Getenv(c.Variable) == "" })
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// Headless reports whether a program drives the client that started this MCP
// server. Claude Code would hand that program a form, and wait for it.
func Headless() bool { return strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk") }

// Command returns what to type for one of stet's commands, with its arguments.
func (t Typing) Command(words ...string) string {
	if t == InShell {
		t = "stet "
	}
	return string(t) + strings.Join(words, " ")
}

// Queue returns what to type to see all that waits.
func (t Typing) Queue() string {
	if t == InPlugin {
		return t.Command("status")
	}
	return strings.TrimSpace(t.Command())
}

// Text returns a rule's words as an argument. Only a shell needs them quoted.
func (t Typing) Text(words string) string {
	if t == InShell {
		return plain.ShellWord(words)
	}
	return words
}
