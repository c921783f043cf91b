// Package client describes the coding agents' clients, one [Client] each: its
// names, its events and how it words them, its settings, and what turns stet off there.
//
// Start with [All] or [Named]. The hook links this package, so a descriptor is
// plain data that costs nothing at start-up: no map, and no call.
package client

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stet/internal/jsonpick"
)

// All are the clients that stet can be wired into.
var All = []*Client{Claude, Codex, Gemini, Copilot, OpenCode, Cursor}

// A Client is everything that differs between one agent program and the next.
// The hook, its guard, the wiring and the commands all follow from it.
type Client struct {
	Name     string   // as in "stet claude", and after --client
	Alias    string   // another name after --client
	MCPName  string   // what it calls itself to an MCP server; empty until its hooks are shown to deliver
	Title    string   // as its makers write it
	Programs []string // the commands that start it
	Variable string   // an environment variable that is set in its agent's shell
	Limits   []string // what stet cannot do there

	Dialect
	Events []string // its name for each [Kind] that it sends
	Tools  string   // the matcher of the calls that the gate must see; empty for all
	// QuestionTool puts the agent's questions to the person. The hook also runs before it.
	QuestionTool string
	Commands     []SlashCommand

	Instructions Instructions

	Dir          string   // its folder in a project, and in the home
	DirVariable  string   // moves that folder out of the home
	HomeVariable string   // moves the home
	ConfigDir    string   // the person's folder, if that is in XDG_CONFIG_HOME instead
	UserFile     string   // the person's own settings in that folder
	HookFiles    []string // from the root; the one that wins a conflict first
	ServerFile   string   // lists MCP servers, in JSON or TOML; it may be one of HookFiles
	Switches     []Switch
	// PathVariables are its other variables that name a file or a folder of the person's.
	PathVariables []string
	// OtherServerFile is read beside ServerFile, and wins a conflict.
	OtherServerFile string
	// FirstServerFile is another client's list of servers. If it exists, it is read and ServerFile is not.
	FirstServerFile string
	// HomeServerFile lists the person's own MCP servers, if ServerFile has no counterpart in their folder.
	HomeServerFile string
	// UserServerFile lists them in their folder, if ServerFile has another name there.
	UserServerFile string
	// UserFileCommas says that UserFile may have trailing commas, though the files that stet writes may not.
	UserFileCommas bool
	// SwitchFiles are settings in a project that stet does not write, but that can turn it off.
	SwitchFiles []string
	Trust       Trust
	Borrows     Borrowing
	// footprint adds to a [Footprint] what only this client's settings have.
	footprint func(s Settings, add func(sign string, parts ...string))

	Format
	Version          int  // the "version" that its file of hooks must state, or 0
	OneSecond        int  // one second, in the unit of the client's timeouts
	EndTimeout       int  // the longest timeout that it allows at a session's end, or 0
	BlocksOnFailure  bool // a hook that cannot start blocks the agent
	ShowsNotices     bool // it shows the person a hook's "systemMessage"
	TrustsByPosition bool // trust in a hook is tied to its position in the file
	UsesMainCheckout bool // a linked worktree uses the hooks of the main checkout
	HooksAtTopOnly   bool // it looks for hooks only at the top of a git checkout
}

// A Format is how a client's JSON differs from Claude Code's.
type Format struct {
	Comments       bool // comments are allowed
	TrailingCommas bool // trailing commas are allowed
	Flat           bool // hooks are listed under their event, with no groups
}

// A Trust is where a client lists the folders whose hooks it runs. It is zero for one that has no such list.
type Trust struct {
	File, Key string // in the person's folder
	Variable  string // trusts every folder if it is "true"
}

// A Borrowing says that a client also runs the hooks of another.
type Borrowing struct {
	From   string // that client's name
	Misses string // what those hooks are not shown
}

// Instructions are the files of rules that a tool loads, other than AGENTS.md.
type Instructions struct {
	File     string // gets stet's block, if it exists
	Dir      string // holds more of them
	Hookless bool   // a reader of File may get scoped rules by no other route
}

// Limits that several clients have.
const (
	// Untested is that of a client whose wiring follows only its documentation.
	Untested = "not tested against the real client"
	// RootOnly is a limit of a project's wiring, and not of the person's own.
	RootOnly = "started in a subdirectory, Gemini CLI ignores these settings, and nothing is gated"

	noAsk  = "a hook cannot ask you, so an agent's attempt to make a rule or a verdict is denied; use a terminal"
	noWake = "a verdict does not wake an idle session"
)

// A Dialect is one client's way of sending events and reading replies.
type Dialect interface {
	// Decode reads a payload; named is the event from the command line, if any.
	Decode(payload jsonpick.Object, named Kind) (Event, error)
	// Encode returns nothing for an empty reply.
	Encode(Event, Reply) []byte
}

// Named returns a client, as named by --client, or nil.
func Named(name string) *Client {
	for _, c := range All {
		if name == c.Name || name == c.Alias && name != "" {
			return c
		}
	}
	return nil
}

// IsProgram reports whether the program of that name starts a client.
func IsProgram(name string) bool {
	return slices.ContainsFunc(All, func(c *Client) bool { return slices.Contains(c.Programs, name) })
}

// InAgentShell reports whether this process descends from a client's shell tool.
func InAgentShell() bool { return ShellOwner() != "" }

// ShellOwner returns the title of that client, or "".
func ShellOwner() string {
	if i := slices.IndexFunc(All, func(c *Client) bool { return os.Getenv(c.Variable) != "" }); i >= 0 && !startedByClaude() {
		return All[i].Title
	}
	return ""
}

// startedByClaude reports whether Claude Code itself started this process, as it
// does a hook. In its agent's shell the variable has another value.
func startedByClaude() bool { return strings.HasSuffix(os.Getenv("AI_AGENT"), "_harness") }

// TitleOf returns the title of the client that gives an MCP server this name, or else the name.
func TitleOf(mcpName string) string {
	if i := slices.IndexFunc(All, func(c *Client) bool { return c.MCPName == mcpName }); i >= 0 && mcpName != "" {
		return All[i].Title
	}
	return mcpName
}

// UserDir returns the folder of the person's own settings.
func (c *Client) UserDir() string {
	home, _ := os.UserHomeDir()
	if c.ConfigDir != "" {
		return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), c.ConfigDir)
	}
	return cmp.Or(os.Getenv(c.DirVariable), filepath.Join(cmp.Or(os.Getenv(c.HomeVariable), home), c.Dir))
}

// UserSettings returns the file of the person's own settings.
func (c *Client) UserSettings() string { return filepath.Join(c.UserDir(), c.UserFile) }

// Sends reports whether the client has an event of that kind.
func (c *Client) Sends(kind Kind) bool { return int(kind) < len(c.Events) && c.Events[kind] != "" }

// A Subscription is an event that a client must send to the hook.
type Subscription struct {
	Event   string // the client's name for it
	Matcher string // the tools it is wanted for; empty for all
	Refresh bool   // it only starts the refresh, and leaves no trace while that is off
}

// GateMatcher returns the part of a subscription's matcher that the gate depends on.
func (c *Client) GateMatcher(matcher string) string {
	return strings.TrimSuffix(matcher, "|"+c.QuestionTool)
}

// Hooks returns the events that the client must send.
func (c *Client) Hooks() (hooks []Subscription) {
	for kind, name := range c.Events {
		hook := Subscription{Event: name, Refresh: Kind(kind) == SessionEnd}
		if Kind(kind) == PreTool {
			hook.Matcher = strings.TrimSuffix(c.Tools+"|"+c.QuestionTool, "|")
		}
		if name != "" && Kind(kind) != PostCompact { // a session's start follows every compaction
			hooks = append(hooks, hook)
		}
	}
	return hooks
}
