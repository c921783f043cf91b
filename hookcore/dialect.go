package hookcore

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

// A dialect is one client's way of sending events and reading replies.
type dialect interface {
	// hooks returns the events that the client must send.
	hooks() []Subscription
	// decode reads a payload; named is the event from the command line, if any.
	decode(payload jsonpick.Object, named eventKind) (event, error)
	// encode returns nothing for an empty reply.
	encode(event, reply) []byte
}

func dialectOf(client string) dialect {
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

// Hooks returns the events that a client, as named by --client, must send to the hook.
// An unknown client has none.
func Hooks(client string) []Subscription {
	if d := dialectOf(client); d != nil {
		return d.hooks()
	}
	return nil
}

// subscribe wants each of a client's events, and the one before a call only for some tools.
func subscribe(events []string, tools string) (hooks []Subscription) {
	for kind, name := range events {
		hook := Subscription{Event: name, Refresh: eventKind(kind) == sessionEnd}
		if eventKind(kind) == preTool {
			hook.Matcher = tools
		}
		if name != "" && eventKind(kind) != postCompact { // a session's start follows every compaction
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

// baseEvent reads what all clients send alike. events holds the client's name for each kind.
func baseEvent(p jsonpick.Object, client string, events []string, named eventKind) (ev event, err error) {
	ev = event{
		client: client, kind: named, name: p.String("hook_event_name"),
		session: p.String("session_id"), agent: p.String("agent_id"), cwd: p.String("cwd"), prompt: p.String("prompt"),
		tool: p.String("tool_name"), callID: p.String("tool_use_id"), input: p.Raw("tool_input"), result: p.Raw("tool_response"),
	}
	switch {
	case named != unknownEvent && int(named) < len(events):
		ev.name = cmp.Or(events[named], ev.name)
	case ev.name == "":
		return ev, errors.New("it has no hook_event_name")
	default:
		ev.kind = eventKind(max(slices.Index(events, ev.name), 0))
	}
	ev.typed = machinetext.Typed(client, ev.prompt)
	switch p.String("source") {
	case "resume":
		ev.start = resumed
	case "compact":
		ev.start = compacted
	case "fork":
		ev.start = forked
		ev.idle, _ = time.ParseDuration(string(p.Raw("seconds_since_last_response")) + "s")
	}
	if !filepath.IsAbs(ev.cwd) {
		ev.cwd, err = filepath.Abs(ev.cwd)
	}
	return ev, err
}

// callsServer reads a call to an MCP tool, named without its server. It is
// stet's if own is set, since another server may have a tool of the same name.
func (ev *event) callsServer(tool string, own bool, input jsonpick.Object) {
	if name, ok := strings.CutPrefix(tool, "stet_"); ok && own {
		ev.ownTool = name
	} else {
		ev.does = foreignCall(tool, input, ev.cwd)
	}
}

// reads records that the call reads a file.
func (ev *event) reads(path string) {
	if path != "" {
		ev.does.Reads = append(ev.does.Reads, absolute(path, ev.cwd))
	}
}

// writes records that the call writes a file, and how to get the text.
func (ev *event) writes(path string, text func() *shell.Text) {
	if path != "" {
		ev.does.Writes, ev.text = []shell.Write{{Path: absolute(path, ev.cwd)}}, text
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
