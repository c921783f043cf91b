package hookcore

import (
	"path/filepath"
	"slices"
	"time"

	"stet/internal/client"
	"stet/internal/copies"
	"stet/internal/rulebook"
)

// reportLosses tells the person of entries that git work has taken away. It
// looks only at the events that can follow such work.
func (t *turn) reportLosses() {
	const limit = 8 * time.Second
	ranCommand := (t.ev.Kind == client.PostTool || t.ev.Kind == client.ToolFailed) && t.ev.Command != ""
	if !ranCommand && t.ev.Kind != client.SessionStart && t.ev.Kind != client.UserPrompt && t.ev.Kind != client.Stop || t.ev.Cwd == "" {
		return
	}
	root, canonDir := t.ev.Cwd, filepath.Join(t.ev.Cwd, ".stet") // which may have gone with them
	if p := t.work.home(); p != nil && !rulebook.IsVisit(p.Store) {
		root, canonDir = p.Root(), p.Dir()
	}
	if !copies.Changed(canonDir) {
		return
	}
	// It is said only once, so it waits for a reply that can carry it.
	shown := len(client.Named(t.ev.Client).Encode(*t.ev, client.Reply{Notice: "?"})) > 0
	if !shown && (t.ev.Kind == client.Stop || !t.out.heard()) {
		return
	}
	t.out.onceDecided(func() {
		switch text := runStet(root, []string{"lost-entries"}, limit); {
		case text == saidNothing:
		case shown:
			t.out.notices = slices.Insert(t.out.notices, 0, text)
		default:
			t.out.add(text + "\nTell the person this.")
		}
	})
}
