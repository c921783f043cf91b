package client

import (
	"cmp"
	"errors"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"stet/internal/jsonpick"
	"stet/internal/machinetext"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// This file holds the steps that the dialects share.

// baseEvent reads what all clients send alike. events holds the client's name for each kind.
func baseEvent(p jsonpick.Object, client string, events []string, named Kind) (ev Event, err error) {
	ev = Event{
		Client: client, Kind: named, Name: p.String("hook_event_name"),
		Session: p.String("session_id"), Agent: p.String("agent_id"), Cwd: native(p.String("cwd")), Prompt: p.String("prompt"),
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

// systemShell is the language of a client's only shell tool, whatever that tool is called.
func systemShell() shell.Language {
	if runtime.GOOS == "windows" {
		return shell.PowerShell
	}
	return shell.Bash
}

// callsOther reads a call to a tool that the dialect has no case for. It is
// opaque, unless it is among those known to write no file of the project.
func (ev *Event) callsOther(harmless string) {
	ev.Does.Opaque = ev.Tool != "" && !slices.Contains(strings.Fields(harmless), ev.Tool)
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
		ev.Does.Writes = []shell.Write{{Path: Absolute(path, ev.Cwd)}}
		ev.Text = text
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
	start = max(0, info.Size()-limit)
	if offset <= info.Size() {
		start = max(start, offset)
	}
	tail = make([]byte, info.Size()-start)
	n, _ := f.ReadAt(tail, start)
	return tail[:n], start
}
