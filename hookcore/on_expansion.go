package hookcore

import (
	"cmp"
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
func (h *handler) onExpansion() {
	p := h.work.home()
	verb, line := h.ownCommand(p), strings.TrimSpace(h.ev.SlashArgs)
	if verb == "" {
		return
	}
	if c, rest, ok := client.Named(h.ev.Client).CommandAfter(line); ok && verb == "status" {
		verb, line = c.Verb, rest
	}
	args, refusal := h.commandArgs(p, verb, line)
	switch {
	case refusal != "":
		h.out.block = refusal
	case p == nil:
		h.out.onceDecided(func() { h.out.block = runTyped(h.ev.Cwd, args) })
	case verb != "status" && quotes.AgentWrote(p.StateDir(), "/"+h.ev.Slash+" "+h.ev.SlashArgs):
		h.out.block = "stet: nothing was done, since the agent scheduled this very command; if you typed it, use a terminal: stet " + verb
	case verb != "status" && h.ev.PromptID != "" && session.Repeated(p.StateDir(), h.ev.PromptID):
		// Two hooks, a plugin's and a project's, would reopen a question and then discard it.
		h.out.block = "stet: two hooks got this command, and the other one ran it; see the result with: " + p.typing().Queue()
	default:
		h.out.onceDecided(func() { h.out.block = runTyped(p.Root(), args) })
	}
}

// commandArgs returns the arguments of stet for a typed command, or why there are none.
func (h *handler) commandArgs(p *project, verb, line string) (args []string, refusal string) {
	switch {
	case verb == "undo":
		return slices.Concat([]string{verb}, strings.Fields(line)), ""
	case verb == "rule" && line == "":
		return nil, "Usage: /" + strings.TrimSpace(h.ev.Slash+" "+h.ev.SlashArgs) + " TEXT [--globs GLOB]"
	case (verb == "accept" || verb == "reject") && p != nil && (line == "" || line[0] == '-') && line != "--help" && line != "-h":
		id, missing := p.latestProposal(verb)
		if missing != "" {
			return nil, "stet: nothing was done: " + missing
		}
		line = id + " " + line
	}
	return []string{verb, client.LineFlag, line}, ""
}

// runTyped runs a command that the person typed. Its answer is never empty,
// since the client would then pass the command on to the model.
func runTyped(dir string, args []string) string {
	return cmp.Or(runStet(dir, args, commandLimit), "done")
}
