// Package client knows the coding agents' clients. It turns each one's payloads
// into the same [Event], and words a [Reply] as each one reads it.
//
// Start with [Named]. The hook links this package.
package client

import (
	"cmp"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stet/internal/jsonpick"
	"stet/internal/machinetext"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// A Dialect is one client's way of sending events and reading replies.
type Dialect interface {
	// Hooks returns the events that the client must send.
	Hooks() []Subscription
	// Decode reads a payload; named is the event from the command line, if any.
	Decode(payload jsonpick.Object, named Kind) (Event, error)
	// Encode returns nothing for an empty reply.
	Encode(Event, Reply) []byte
}

// Named returns the dialect of a client, as named by --client, or nil.
func Named(client string) Dialect {
	switch client {
	case "claude", "claude-code":
		return claude{}
	case "gemini":
		return gemini{}
	case "codex":
		return codex{}
	case "cursor":
		return cursor{}
	}
	return nil
}

// A Subscription is an event that a client must send to the hook.
type Subscription struct {
	Event   string // the client's name for it
	Matcher string // the tools it is wanted for; empty for all
	Refresh bool   // it only starts the refresh, and leaves no trace while that is off
}

// subscribe wants each of a client's events, and the one before a call only for some tools.
func subscribe(events []string, tools string) (hooks []Subscription) {
	for kind, name := range events {
		hook := Subscription{Event: name, Refresh: Kind(kind) == SessionEnd}
		if Kind(kind) == PreTool {
			hook.Matcher = tools
		}
		if name != "" && Kind(kind) != PostCompact { // a session's start follows every compaction
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

// baseEvent reads what all clients send alike. events holds the client's name for each kind.
func baseEvent(p jsonpick.Object, client string, events []string, named Kind) (ev Event, err error) {
	ev = Event{
		Client: client, Kind: named, Name: p.String("hook_event_name"),
		Session: p.String("session_id"), Agent: p.String("agent_id"), Cwd: p.String("cwd"), Prompt: p.String("prompt"),
		Tool: p.String("tool_name"), CallID: p.String("tool_use_id"), Input: p.Raw("tool_input"), Result: p.Raw("tool_response"),
		ResultLimit: 10_000,
	}
	switch {
	case named != UnknownEvent && int(named) < len(events):
		ev.Name = cmp.Or(events[named], ev.Name)
	case ev.Name == "":
		return ev, errors.New("it has no hook_event_name")
	default:
		ev.Kind = Kind(max(slices.Index(events, ev.Name), 0))
	}
	ev.Typed = machinetext.Typed(client, ev.Prompt)
	switch p.String("source") {
	case "resume":
		ev.Start = Resumed
	case "compact":
		ev.Start = Compacted
	case "fork":
		ev.Start = Forked
		ev.Idle, _ = time.ParseDuration(string(p.Raw("seconds_since_last_response")) + "s")
	}
	if !filepath.IsAbs(ev.Cwd) {
		ev.Cwd, err = filepath.Abs(ev.Cwd)
	}
	return ev, err
}

// callsServer reads a call to an MCP tool, named without its server. It is
// stet's if own is set, since another server may have a tool of the same name.
func (ev *Event) callsServer(tool string, own bool, input jsonpick.Object) {
	if name, ok := strings.CutPrefix(tool, "stet_"); ok && own {
		ev.OwnTool = name
	} else {
		ev.Does = foreignCall(tool, input, ev.Cwd)
	}
}

// reads records that the call reads a file.
func (ev *Event) reads(path string) {
	if path != "" {
		ev.Does.Reads = append(ev.Does.Reads, Absolute(path, ev.Cwd))
	}
}

// writes records that the call writes a file, and how to get the text.
func (ev *Event) writes(path string, text func() *shell.Text) {
	if path != "" {
		ev.Does.Writes, ev.Text = []shell.Write{{Path: Absolute(path, ev.Cwd)}}, text
	}
}

// tailOf returns at most the last limit bytes of a file, none from before
// offset unless the file has shrunk, and where they start.
func tailOf(path string, offset, limit int64) (tail []byte, start int64) {
	f, info, err := safefile.Open(path, math.MaxInt64)
	if err != nil {
		return nil, 0
	}
	defer f.Close()
	if start = max(0, info.Size()-limit); offset <= info.Size() {
		start = max(start, offset)
	}
	tail = make([]byte, info.Size()-start)
	n, _ := f.ReadAt(tail, start)
	return tail[:n], start
}
