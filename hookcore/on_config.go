package hookcore

import (
	"path/filepath"

	"stet/internal/client"
)

// A client that sends ConfigChange takes up changed settings within seconds, also when a
// script wrote them. It first asks the hooks that it has, but shows nothing that they answer.
// So a change that turns stet off is blocked, and the next event tells the person.

// onConfigChange keeps the session's hooks if the settings on disk would end them.
// It looks at every file, since the client reads them all again after any change.
func (h *handler) onConfigChange() {
	p := h.work.home()
	if p == nil || !h.ev.SettingsChanged {
		return
	}
	if off := h.whyOff(p); off != "" {
		h.out.block = off
		p.state.TurnedOff = true
	}
}

// tellTurnedOff tells of settings that have turned stet off, unless that has been
// undone. For a client that reports no change of them, it looks when a turn ends.
func (h *handler) tellTurnedOff() {
	kind := h.ev.Kind
	if kind != client.UserPrompt && kind != client.PreTool && kind != client.PostTool && kind != client.ToolFailed && kind != client.Stop {
		return
	}
	for _, p := range h.work.projects {
		if kind != client.PreTool {
			h.guard.reportUnwired(p)
		}
		switch {
		case h.ev.Agent != "":
		case p.state.TurnedOff:
			p.state.TurnedOff = false
			if off := h.whyOff(p); off != "" {
				h.out.tellPerson(off + ". Until then this session keeps its old settings, and the next has no rules and no gate")
			}
		case kind == client.Stop && !client.Named(h.ev.Client).Sends(client.ConfigChange):
			if off := h.whyOff(p); off != "" && p.tellOnce(off) {
				p.postpone("stet: " + off + ". Tell the person.")
			}
		}
	}
}

func (h *handler) whyOff(p *project) string {
	root := filepath.Dir(p.Dir()) // a worktree may be using the main checkout's
	return client.Named(h.ev.Client).WhyOff(root, filepath.Dir(p.StateDir()), h.ev.LaunchDir)
}
