package hookcore

import (
	"slices"
	"strings"

	"stet/internal/session"
)

// A command's record is an x for each failure, and an e once a file is edited after one.
const failuresForNote = 2

// trackStruggle asks for a note, once, when a command that kept failing passes after an edit.
func (t *turn) trackStruggle(p *project) {
	if t.ownTool == "note" {
		p.told.Set(keyReminded, "1")
	}
	if t.command == "" || t.does.Background || t.interrupted || p.told.Get(keyReminded) != "" {
		return
	}
	failed := t.kind == toolFailed || (t.noStatus || strings.ContainsAny(t.command, "|;")) && looksFailed(t.output())
	if !failed && len(p.told.Current(keyFailed)) == 0 {
		return
	}
	key := keyFailed + session.Digest(t.mainCall())
	switch record := p.told.Get(key); {
	case failed:
		p.told.Set(key, record[max(0, len(record)-8):]+"x")
	case strings.Count(record, "x") >= failuresForNote && strings.Contains(record, "e"):
		p.told.Set(keyReminded, "1")
		t.message.add("stet: that took several tries. If the cause is something that the code does not show, leave it for the next agent with stet_note.")
	case record != "":
		p.told.Set(key, "")
	}
}

// markEdited records an edit for the commands that are failing.
func (p *project) markEdited() {
	for command, record := range p.told.Current(keyFailed) {
		if !strings.HasSuffix(record, "e") {
			p.told.Set(keyFailed+command, record+"e")
		}
	}
}

// mainCall names a command by its last real step, so that another filter on its output is no difference.
func (t *turn) mainCall() string {
	t.readCommand()
	for _, call := range slices.Backward(t.does.Calls) {
		if !slices.Contains([]string{"head", "tail", "grep", "rg", "tee", "echo", "cat", "true", "cd", "sed", "wc"}, call.Program) {
			return call.Program + " " + strings.Join(call.Args, " ")
		}
	}
	return t.command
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
