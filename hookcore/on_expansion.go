package hookcore

import (
	"strings"
	"time"

	"stet/internal/client"
	"stet/internal/session"
)

// commandLimit leaves time to answer before the client gives up on the hook.
const commandLimit = 8 * time.Second

// onExpansion answers one of stet's slash commands, in place of a model turn.
func (t *turn) onExpansion() {
	p := t.work.home()
	var args []string
	switch t.ownCommand(p) {
	case "":
		return
	case "status":
		args = append([]string{"status"}, strings.Fields(t.ev.SlashArgs)...)
	case "undo":
		// Two hooks, a plugin's and a project's, would reopen a question and then discard it.
		if p != nil && t.ev.PromptID != "" && session.Repeated(p.StateDir(), t.ev.PromptID) {
			t.out.block = "stet: two hooks got this command, and the other one ran it; see the result with: stet status"
			return
		}
		args = append([]string{"undo"}, strings.Fields(t.ev.SlashArgs)...)
	case "rule":
		if args = []string{"rule", client.LineFlag, t.ev.SlashArgs}; strings.TrimSpace(t.ev.SlashArgs) == "" {
			t.out.block = "Usage: /" + t.ev.Slash + " TEXT [--globs GLOB]"
			return
		}
	}
	dir := t.ev.Cwd
	if p != nil {
		dir = p.Root()
	}
	t.out.onceDecided(func() { t.out.block = runStet(dir, args, commandLimit) })
}
