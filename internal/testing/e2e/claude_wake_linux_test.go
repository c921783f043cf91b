package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// countWakeProcesses counts the processes that wait to wake a client in r.
func countWakeProcesses(r *Repo) (n int) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range processes {
		if cwd, _ := os.Readlink(dir + "/cwd"); cwd == r.Root {
			if args, _ := os.ReadFile(dir + "/cmdline"); strings.HasSuffix(string(args), "\x00--wake\x00") {
				n++
			}
		}
	}
	return n
}

// idleAfterAsking returns a session that has asked a question and ended its turn.
func idleAfterAsking(r *Repo) *Terminal {
	term := Claude{Steps: []Step{askButton}}.Open(r)
	term.Type("Label the button.")
	term.See("waits for your verdict")
	term.Until("a waker", func() bool {
		waiting, _ := filepath.Glob(r.Path(".stet/sessions/*.wake"))
		return len(waiting) == 1 && countWakeProcesses(r) == 1
	})
	return term
}

func TestClaudeIsWokenByItsVerdict(t *testing.T) {
	r := newShop(t)
	term := idleAfterAsking(r)
	term.Type("/stet") // is no prompt, so the wait goes on
	term.See(buttonID)

	r.Stet("decide", buttonID, "A", "--because", reason, "--no-rule")
	term.Until("a turn that nobody typed", func() bool { return len(term.Main) == 3 })
	term.See("stet: a question was settled")
	term.See("Done.")
	term.Main.WantFirst(t, reason, 2)

	term.Type("/stet-undo")
	term.See("reopened")
	term.Type("/stet-undo") // must not pass for a repeat of the same event
	term.See("no verdict to undo")
	term.Type("Carry on.")
	term.Until("the next turn", func() bool { return len(term.Main) == 4 })
	term.Main.WantFirst(t, "was undone", 3)
	term.Main.WantCount(t, reason, 3, 1)
}

func TestClaudeLeavesNoWakerBehind(t *testing.T) {
	for name, end := range map[string]func(*Terminal){
		"clear": func(term *Terminal) { term.Type("/clear") },
		"exit":  func(term *Terminal) { term.Type("/exit") },
		"crash": (*Terminal).Kill,
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			term := idleAfterAsking(r)
			end(term)
			term.Until("the waker's end", func() bool { return countWakeProcesses(r) == 0 })
		})
	}
}
