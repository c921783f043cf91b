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
func (t *turn) onConfigChange() {
	p := t.work.home()
	if p == nil || !t.ev.SettingsChanged {
		return
	}
	if off := t.whyOff(p); off != "" {
		t.out.block = off
		p.state.TurnedOff = true
	}
}

// tellTurnedOff tells of settings that have turned stet off, unless that has been
// undone. For a client that reports no change of them, it looks when a turn ends.
func (t *turn) tellTurnedOff() {
	kind := t.ev.Kind
	if kind != client.UserPrompt && kind != client.PreTool && kind != client.PostTool && kind != client.ToolFailed && kind != client.Stop {
		return
	}
	for _, p := range t.work.projects {
		if kind != client.PreTool {
			t.guard.reportUnwired(p)
		}
		switch {
		case t.ev.Agent != "":
		case p.state.TurnedOff:
			p.state.TurnedOff = false
			if off := t.whyOff(p); off != "" {
				t.out.tell(off + ". Until then this session keeps its old settings, and the next has no rules and no gate")
			}
		case kind == client.Stop && !client.Named(t.ev.Client).Sends(client.ConfigChange):
			if off := t.whyOff(p); off != "" && p.notify(off) {
				p.putOff("stet: " + off + ". Tell the person.")
			}
		}
	}
}

func (t *turn) whyOff(p *project) string {
	root := filepath.Dir(p.Dir()) // a worktree may be using the main checkout's
	return client.Named(t.ev.Client).WhyOff(root, filepath.Dir(p.StateDir()), t.ev.LaunchDir)
}
