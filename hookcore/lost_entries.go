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
func (h *handler) reportLosses() {
	const limit = 8 * time.Second
	ranCommand := (h.ev.Kind == client.PostTool || h.ev.Kind == client.ToolFailed) && h.ev.Command != ""
	if !ranCommand && h.ev.Kind != client.SessionStart && h.ev.Kind != client.UserPrompt && h.ev.Kind != client.Stop || h.ev.Cwd == "" {
		return
	}
	root, canonDir := h.ev.Cwd, filepath.Join(h.ev.Cwd, ".stet") // which may have gone with them
	if p := h.work.home(); p != nil && !rulebook.IsVisit(p.Store) {
		root, canonDir = p.Root(), p.Dir()
	}
	if !copies.Changed(canonDir) {
		return
	}
	// It is said only once, so it waits for a reply that can carry it.
	shown := len(client.Named(h.ev.Client).Encode(*h.ev, client.Reply{Notice: "?"})) > 0
	if !shown && (h.ev.Kind == client.Stop || !h.out.reachesAgent()) {
		return
	}
	h.out.onceDecided(func() {
		switch text := runStet(root, []string{"lost-entries"}, limit); {
		case text == "":
		case shown:
			h.out.notices = slices.Insert(h.out.notices, 0, text)
		default:
			h.out.add(text + "\nTell the person this.")
		}
	})
}
