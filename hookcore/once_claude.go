package hookcore

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"stet/canon"
	"stet/internal/hookspec"
	"stet/internal/jsonpick"
	"stet/internal/safefile"
	"stet/internal/session"
)

// Claude Code gives an event to the plugin's hook and to the settings' at the
// same moment, and neither can know whether the other was loaded. So each signs
// a register of the session, and the first to sign for an event answers it.

// secondHook is recorded with [session.MarkFired] by any hook that is not the settings', or that yields.
const secondHook = "claude-second-hook"

// The ways in which a hook is wired, as the register has them. A key has no capitals.
const (
	bySettings = 'S'
	byShell    = 'H' // settings too, but through a shell: the team's beside a person's older ones
	byPlugin   = 'P'
	byOriginal = 'O' // stet 0.37, whose hooks name their event
)

// registerTail is how far back the register is read: more than a session's events,
// since two hooks that see different parts of it can each yield to the other.
const registerTail = 4 << 20

// once returns ev if this process is to answer it, and else an event that asks for nothing.
func (c claude) once(ev event, p jsonpick.Object, named eventKind) event {
	store := storeFor(ev)
	if store == nil {
		return ev
	}
	state := store.StateDir()
	ev.stores = append(ev.stores, store)
	source := byte(bySettings)
	switch {
	case c.plugin:
		source = byPlugin
		if ev.kind == sessionStart || ev.kind == userPrompt {
			session.MarkFired(state, hookspec.PluginEvent)
		}
	case named != unknownEvent:
		source = byOriginal
	case ev.clientPID != 0 && ev.clientPID != os.Getppid():
		source = byShell
	}
	// Calls are many, and most projects have one hook: spare them the register.
	if source == byPlugin || source == byOriginal {
		session.MarkFired(state, secondHook)
	} else if _, seen := session.LastFired(state, secondHook); !seen && ev.callID != "" {
		return ev
	}
	// Events need not differ in these, provided that every hook gets all that are alike.
	key := session.Digest(strings.Join([]string{
		ev.name, ev.agent, ev.promptID, ev.callID, p.String("source"), session.Digest(p.Raw("tool_calls")), strconv.FormatBool(c.waker),
	}, "\n"))
	earlier := sign(state, ev.session+" "+strconv.Itoa(ev.clientPID), key, source)
	if !isFirst(earlier, key, source) {
		session.MarkFired(state, secondHook)
		return event{client: ev.client}
	}
	// The plugin was there before the project, if the start brought no brief.
	ev.late = c.plugin && ev.kind == userPrompt && ev.cwd == ev.launchDir
	// The original's wiring lacks PostToolBatch, but the other hooks bring it.
	ev.batches = ev.batches || bytes.ContainsAny(earlier, string(bySettings)+string(byShell)+string(byPlugin))
	return ev
}

// storeFor returns a project that the event concerns, or nil.
func storeFor(ev event) *canon.Store {
	if s, err := canon.Open(cmp.Or(ev.launchDir, ev.cwd)); err == nil {
		return s
	}
	t := turn{event: ev}
	t.readCommand()
	var dirs []string
	for _, w := range t.does.Writes {
		dirs = append(dirs, w.Path)
	}
	dirs = slices.Concat([]string{ev.cwd}, dirs, t.does.Reads, t.does.ReadGlobs)
	for _, dir := range dirs[:min(len(dirs), maxFiles)] {
		if s, err := canon.Open(dir); err == nil {
			return s
		}
	}
	return nil
}

// sign adds a line to a client's register, and returns the last of what was there
// before. If the register cannot be kept that is nothing, and every hook answers.
func sign(state, client, key string, source byte) (earlier []byte) {
	dir, err := session.MakeDir(state)
	if err != nil {
		return nil
	}
	path, line := filepath.Join(dir, session.Digest(client)+".hooks"), signature(key, source)
	w, err := safefile.OpenToAppend(path)
	if err != nil {
		return nil
	}
	defer w.Close()
	if _, err := w.Write(line); err != nil {
		return nil
	}
	end, err := w.Seek(-int64(len(line)), io.SeekCurrent)
	if err != nil {
		return nil
	}
	r, _, err := safefile.Open(path, math.MaxInt64)
	if err != nil {
		return nil
	}
	defer r.Close()
	earlier = make([]byte, min(end, registerTail))
	n, _ := r.ReadAt(earlier, end-int64(len(earlier)))
	return earlier[:n]
}

func signature(key string, source byte) []byte { return append([]byte(key), source, '\n') }

// isFirst reports whether no other source has signed for key more often than
// this one had. Counting, and not a mark, lets an event come again.
func isFirst(earlier []byte, key string, source byte) bool {
	own := bytes.Count(earlier, signature(key, source))
	return !slices.ContainsFunc([]byte{bySettings, byShell, byPlugin, byOriginal}, func(other byte) bool {
		return bytes.Count(earlier, signature(key, other)) > own
	})
}
