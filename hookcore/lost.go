package hookcore

import (
	"path/filepath"
	"slices"
	"time"

	"stet/internal/copies"
)

// reportLosses tells the person of entries that git work has taken away. It
// looks only at the events that can follow such work.
func (t *turn) reportLosses() {
	const limit = 8 * time.Second
	ranCommand := (t.kind == postTool || t.kind == toolFailed) && t.command != ""
	if !ranCommand && t.kind != sessionStart && t.kind != userPrompt && t.kind != stop || t.cwd == "" {
		return
	}
	root, canonDir := t.cwd, filepath.Join(t.cwd, ".stet") // which may have gone with them
	if p := t.home(); p != nil {
		root, canonDir = p.Root(), p.Dir()
	}
	if !copies.Changed(canonDir) {
		return
	}
	// It is said only once, so it waits for a reply that can carry it.
	shown := len(dialectOf(t.client).encode(t.event, reply{notice: "?"})) > 0
	if !shown && (t.kind == stop || !t.heard()) {
		return
	}
	t.afterDeadline = func() {
		switch text := runStet(root, []string{"lost-entries"}, limit); {
		case text == saidNothing:
		case shown:
			t.notices = slices.Insert(t.notices, 0, text)
		default:
			t.message.add(text + "\nTell the person this.")
		}
	}
}
