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

	"stet/canon"
	"stet/internal/client"
	"stet/internal/safefile"
	"stet/internal/session"
)

// A client gives an event to the project's hook, the person's own and the plugin's at the
// same moment, and none can know whether another was loaded or trusted. So each signs
// a register of the session, and the first to sign for an event answers it.

// secondHook marks a project that may have several hooks. A hook records it with
// [session.MarkFired] if it is not the project's own, or if it yields to another.
const secondHook = "claude-second-hook"

// The ways in which a hook is wired, as written in the register after an event's key.
// They are capitals because a key has none.
const (
	bySettings = 'S'
	byShell    = 'H' // settings too, but through a shell: the team's beside a person's older ones
	byPlugin   = 'P'
	byUser     = 'U'
	byOriginal = 'O' // stet 0.37, whose hooks name their event
)

// registerTail is how far back the register is read: more than a session's events,
// since two hooks that see different parts of it can each yield to the other.
const registerTail = 4 << 20

// isFirstHook reports whether this process is to answer the event.
func (h *handler) isFirstHook(opts options) bool {
	ev := h.ev
	if ev.Identity == "" {
		return true
	}
	store := h.anyStore()
	if store == nil {
		return true
	}
	state, source := store.StateDir(), byte(bySettings)
	switch {
	case opts.plugin:
		source = byPlugin
		if ev.Kind == client.SessionStart || ev.Kind == client.UserPrompt {
			session.MarkFired(state, client.PluginEvent)
		}
	case opts.user:
		source = byUser
	case opts.event != client.UnknownEvent && ev.Client == client.Claude.Name:
		source = byOriginal
	case ev.ClientPID != 0 && ev.ClientPID != os.Getppid():
		source = byShell
	}
	// Calls are many, and most projects have one hook: spare them the register.
	if source == byPlugin || source == byUser || source == byOriginal {
		session.MarkFired(state, secondHook)
	} else if _, seen := session.LastFired(state, secondHook); !seen && ev.CallID+ev.Tool != "" {
		return true
	}
	key := session.Digest(ev.Identity + strconv.FormatBool(opts.wake))
	caller := ev.Session + " " + strconv.Itoa(ev.ClientPID)
	earlier := sign(state, caller, key, source)
	// The hook was there before the project, if the start brought no brief.
	ev.Late = ev.Late || (opts.plugin || opts.user && ev.Client == client.Claude.Name) && ev.Kind == client.UserPrompt && ev.Cwd == ev.LaunchDir
	// The original's wiring lacks PostToolBatch, but the other hooks bring it.
	ev.Batches = ev.Batches || source == byOriginal && bytes.ContainsAny(earlier, string([]byte{bySettings, byShell, byPlugin, byUser}))
	first := isFirst(earlier, key, source)
	if ev.Stamped {
		// Hooks of one source may be several. An equal call passes if the first did, and is judged again if that was stopped.
		stopped := session.Digest(key)
		first = !bytes.Contains(earlier, []byte(key)) || bytes.Contains(earlier, []byte(stopped))
		h.out.onceSent(func() {
			if h.out.deny || h.out.ask != "" {
				sign(state, caller, stopped, source)
			}
		})
	}
	if !first {
		session.MarkFired(state, secondHook)
	}
	return first
}

// anyStore returns a project that the event concerns, or nil.
func (h *handler) anyStore() *canon.Store {
	if s := h.work.storeAt(cmp.Or(h.ev.LaunchDir, h.ev.Cwd)); s != nil {
		return s
	}
	h.call.readCommand()
	paths := []string{h.ev.Cwd}
	for _, path := range slices.Concat(h.call.Reads, h.call.ReadGlobs) {
		paths = append(paths, filepath.Dir(path))
	}
	for _, w := range h.call.Writes {
		paths = append(paths, filepath.Dir(w.Path))
	}
	for _, path := range paths[:min(len(paths), maxFiles)] {
		if s := h.work.storeAt(path); s != nil {
			return s
		}
	}
	return nil
}

// sign adds a line to a client's register, and returns the last of what was there
// before. If the register cannot be kept that is nothing, and every hook answers.
func sign(state, caller, key string, source byte) (earlier []byte) {
	dir, err := session.MakeDir(state)
	if err != nil {
		return nil
	}
	path, line := filepath.Join(dir, session.Digest(caller)+".hooks"), signature(key, source)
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

// isFirst reports whether this source is the first to sign for this occurrence of
// the event: no other has signed for key more often. It counts signatures because
// the same event can occur again.
func isFirst(earlier []byte, key string, source byte) bool {
	own := bytes.Count(earlier, signature(key, source))
	return !slices.ContainsFunc([]byte{bySettings, byShell, byPlugin, byUser, byOriginal}, func(other byte) bool {
		return bytes.Count(earlier, signature(key, other)) > own
	})
}
