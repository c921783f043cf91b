package hookcore

import (
	"slices"
	"strings"
	"time"

	"stet/internal/client"
	"stet/internal/quotes"
	"stet/internal/session"
)

// commandLimit leaves time to answer before the client gives up on the hook.
const commandLimit = 8 * time.Second

// onExpansion answers one of stet's slash commands, in place of a model turn.
func (t *turn) onExpansion() {
	p := t.work.home()
	verb, line := t.ownCommand(p), strings.TrimSpace(t.ev.SlashArgs)
	if verb == "" {
		return
	}
	if c, rest, ok := client.Named(t.ev.Client).CommandAfter(line); ok && verb == "status" {
		verb, line = c.Verb, rest
	}
	args, refusal := t.commandArgs(p, verb, line)
	switch {
	case refusal != "":
		t.out.block = refusal
	case p == nil:
		t.out.onceDecided(func() { t.out.block = runStet(t.ev.Cwd, args, commandLimit) })
	case verb != "status" && quotes.AgentWrote(p.StateDir(), "/"+t.ev.Slash+" "+t.ev.SlashArgs):
		t.out.block = "stet: nothing was done, since the agent scheduled this very command; if you typed it, use a terminal: stet " + verb
	case verb != "status" && t.ev.PromptID != "" && session.Repeated(p.StateDir(), t.ev.PromptID):
		// Two hooks, a plugin's and a project's, would reopen a question and then discard it.
		t.out.block = "stet: two hooks got this command, and the other one ran it; see the result with: " + p.typing().Queue()
	default:
		t.out.onceDecided(func() { t.out.block = runStet(p.Root(), args, commandLimit) })
	}
}

// commandArgs returns the arguments of stet for a typed command, or why there are none.
func (t *turn) commandArgs(p *project, verb, line string) (args []string, refusal string) {
	switch {
	case verb == "undo":
		return slices.Concat([]string{verb}, strings.Fields(line)), ""
	case verb == "rule" && line == "":
		return nil, "Usage: /" + strings.TrimSpace(t.ev.Slash+" "+t.ev.SlashArgs) + " TEXT [--globs GLOB]"
	case (verb == "accept" || verb == "reject") && p != nil && (line == "" || line[0] == '-') && line != "--help" && line != "-h":
		id, missing := p.latestProposal(verb)
		if missing != "" {
			return nil, "stet: nothing was done: " + missing
		}
		line = id + " " + line
	}
	return []string{verb, client.LineFlag, line}, ""
}
