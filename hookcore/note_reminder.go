package hookcore

import (
	"slices"
	"strings"

	"stet/internal/client"
	"stet/internal/session"
)

const failuresForNote = 2

// remindToLeaveNote asks for a note, once, when a command that kept failing passes after an edit.
func (h *handler) remindToLeaveNote(p *project) {
	state := p.state
	state.Reminded = state.Reminded || h.ev.OwnTool == "note"
	if h.ev.Command == "" || h.call.Background || h.ev.Interrupted || state.Reminded {
		return
	}
	failed := h.ev.Kind == client.ToolFailed || (h.ev.NoStatus || strings.ContainsAny(h.ev.Command, "|;")) && looksFailed(h.ev.Output())
	if !failed && len(state.Failures) == 0 {
		return
	}
	key := session.Digest(h.mainCall())
	switch {
	case failed:
		state.Failures[key]++
	case state.Failures[key] >= failuresForNote && state.EditedSince[key]:
		state.Reminded = true
		h.out.add("stet: that took several tries. If the cause is something that the code does not show, leave it for the next agent with stet_note. Give `error` a few exact words of the failure, or `on` the command, and it comes back when that does.")
	default:
		delete(state.Failures, key)
		delete(state.EditedSince, key)
	}
}

// markEdited records an edit for the commands that are failing.
func (p *project) markEdited() {
	for command := range p.state.Failures {
		p.state.EditedSince[command] = true
	}
}

// mainCall names a command by its last real step, so that another filter on its output is no difference.
func (h *handler) mainCall() string {
	h.call.readCommand()
	for _, call := range slices.Backward(h.call.Calls) {
		if !slices.Contains([]string{"head", "tail", "grep", "rg", "tee", "echo", "cat", "true", "cd", "sed", "wc"}, call.Program) {
			return call.Program + " " + strings.Join(call.Args, " ")
		}
	}
	return h.ev.Command
}

// looksFailed recognises a failed build or test whose status a pipe has hidden.
func looksFailed(output string) bool {
	for line := range strings.Lines(output[max(0, len(output)-16<<10):]) {
		line = strings.TrimSpace(line)
		for _, start := range []string{"FAIL", "--- FAIL", "Traceback (", "panic: ", "error: ", "error[", "Error: ", "npm error", "npm ERR!", "make: ***"} {
			if strings.HasPrefix(line, start) {
				return true
			}
		}
		words := strings.Fields(line)
		for i := 1; i < len(words); i++ {
			if word, count := strings.TrimRight(words[i], ",;.)"), words[i-1]; (word == "failed" || word == "failing") &&
				count[0] != '0' && strings.Trim(count, "0123456789") == "" {
				return true
			}
		}
	}
	return false
}
