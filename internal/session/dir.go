// Package session keeps what the hook must remember between calls, in the
// git-ignored .stet/sessions: what each context was told, what a session did,
// which questions were lately settled, and when each event last fired.
//
// Start with [Open]. Nothing here takes a lock: records are appended whole, and
// losing any of them costs a repeat, never a gap.
package session

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"stet/internal/safefile"
)

// KeepFor is how long a journal outlives its last change.
const KeepFor = 24 * time.Hour

func dir(state string) string { return filepath.Join(state, "sessions") }

// Dirs returns the directories in which this package writes and deletes.
func Dirs(state string) []string { return []string{dir(state), filepath.Join(dir(state), newsDir)} }

// KeptFile returns the path of a private file beside the journals, which [Sweep] leaves alone.
func KeptFile(state, name string) string { return filepath.Join(dir(state), "."+name) }

// MakeDir creates and returns the journals' directory in a store's state directory.
func MakeDir(state string) (string, error) {
	err := os.Mkdir(dir(state), 0o700)
	if errors.Is(err, fs.ErrNotExist) { // only a linked worktree has stet so far
		if err = os.MkdirAll(state, 0o777); err == nil {
			err = os.Mkdir(dir(state), 0o700)
		}
	}
	if err == nil || errors.Is(err, fs.ErrExist) {
		err = HideFromGit(state)
	}
	return dir(state), err
}

// HideFromGit has the journals' directory, if there is one, ignore itself. That
// holds on every branch, which .stet/.gitignore does not.
func HideFromGit(state string) error {
	ignore := filepath.Join(dir(state), ".gitignore")
	if info, err := os.Lstat(ignore); err == nil && info.Size() > 0 || !safefile.IsDir(dir(state)) {
		return nil
	}
	return appendTo(state, ignore, []byte("*\n"))
}

// Sweep removes the journals that have not changed for a day, and whatever else
// a killed process left among them. With many journals it runs once an hour.
func Sweep(state string) {
	const swept, many = "sweep", 32
	foldUsage(state)
	if last, ok := LastFired(state, swept); ok && time.Since(last).Abs() < time.Hour {
		return
	}
	entries, _ := os.ReadDir(dir(state))
	if len(entries) > many {
		MarkFired(state, swept)
	}
	for _, e := range entries {
		if name := e.Name(); name == newsDir || name[0] == '.' {
			continue
		}
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > KeepFor {
			_ = os.RemoveAll(filepath.Join(dir(state), e.Name()))
		}
	}
}

// PersonalAction is the event, for [MarkFired], that a command which only a
// person should give was run from an agent's shell.
const PersonalAction = "personal-action"

// ClientEvent names an event for [MarkFired], since clients share some names.
func ClientEvent(client, event string) string { return client + "-" + event }

func firedFile(state, event string) string { return filepath.Join(dir(state), ".fired-"+event) }

// MarkFired records that a client's event has just reached the hook.
func MarkFired(state, event string) {
	now := time.Now()
	if safefile.IsLink(firedFile(state, event)) {
		_ = os.Remove(firedFile(state, event))
	}
	if os.Chtimes(firedFile(state, event), now, now) == nil {
		return
	}
	if _, err := MakeDir(state); err == nil {
		if f, err := os.OpenFile(firedFile(state, event), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_ = f.Close()
		}
	}
}

// LastFired returns when [MarkFired] last recorded an event.
func LastFired(state, event string) (time.Time, bool) {
	info, err := os.Lstat(firedFile(state, event))
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

// Repeated reports whether another process has already been given the same event.
func Repeated(state, eventID string) bool {
	_, _ = MakeDir(state)
	f, err := os.OpenFile(filepath.Join(dir(state), fileName(eventID)+".once"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = f.Close()
	}
	return errors.Is(err, fs.ErrExist)
}
