// Package hookcore answers the events that a coding agent's client sends to a hook.
//
// Start with [Main]. It turns the payload into an event that is the same for
// every client, and handler.go passes that to the on_*.go file for its kind.
// These parts decide the reply:
//
//   - the gate denies writes to paths that a question claims or a rule protects;
//   - the guard stops what only a person may do;
//   - checks and steps enforce the rules that can be checked;
//   - the delivery sends rules and notes, and verdicts sends what was decided;
//   - the watcher compares files around a command whose writes cannot be foreseen.
//
// The hook takes no lock and changes no canon file; for a slash command it runs
// stet. It never answers "allow", which would skip the person's permission
// prompt. It exits 2, which clients read as "block", only with --wake. When it
// cannot decide, it tells the person, and lets the call through unless that may
// write a claimed path.
package hookcore

import (
	"fmt"
	"io"
	"os"
	"time"

	"stet/internal/client"
)

const (
	deadline   = 2 * time.Second
	maxPayload = 64 << 20
)

// A Subscription is an event that a client must send to the hook.
type Subscription struct {
	Event   string // the client's name for it
	Matcher string // the tools it is wanted for; empty for all
	Refresh bool   // it only starts the refresh, and leaves no trace while that is off
}

// Hooks returns the events that a client, as named by --client, must send to the hook.
// An unknown client has none.
func Hooks(name string) (hooks []Subscription) {
	if d := client.Named(name); d != nil {
		for _, s := range d.Hooks() {
			hooks = append(hooks, Subscription(s))
		}
	}
	return hooks
}

// Main runs the hook on the payload in stdin and returns the exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	opts, err := parseArgs(args)
	if err != nil {
		fmt.Fprintf(stderr, "stet: %v\nstet: hint: see the usage with: stet-hook --help\n", err)
		return 1
	}
	if opts.print != "" {
		_, _ = io.WriteString(stdout, opts.print)
		return 0
	}
	if os.Getenv("STET_BRAIN") == "1" { // the client is lending stet its model
		_, _ = io.Copy(io.Discard, stdin)
		return 0
	}
	if opts.wake {
		return wake(opts, stdin, stderr, client.WakeLimit)
	}
	run(opts, stdin, stdout, deadline)
	return 0
}

func run(opts options, stdin io.Reader, stdout io.Writer, limit time.Duration) {
	answerWithin(opts, stdout, limit, func(reached *progress) (*handler, error) { return answer(opts, stdin, reached) })
}

func answer(opts options, stdin io.Reader, reached *progress) (*handler, error) {
	ev, err := readEvent(opts, stdin, reached)
	if err != nil {
		return nil, err
	}
	reached.event.Store(new(ev))
	h := newHandler(&ev, opts.budget, reached)
	if h.isFirstHook(opts) && !h.precedesCommand() {
		h.decide()
	}
	return h, nil
}
