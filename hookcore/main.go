// Package hookcore answers the events that a coding agent's client sends to a hook.
//
// Start with [Main]. The payload becomes an event that is the same for every
// client, and a turn asks the gate, the guard, the checks, the delivery and the
// verdicts what to answer. The hook takes no lock and changes no canon file; for a slash command it runs stet.
// Only with --wake does it exit 2, which clients otherwise read as "block":
// when it cannot decide, it tells the person, and lets the call through unless
// that may write a claimed path.
package hookcore

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"stet/internal/client"
	"stet/internal/jsonpick"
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
	inTime(opts, stdout, limit, func(reached *progress) (*turn, error) { return answer(opts, stdin, reached) })
}

func answer(opts options, stdin io.Reader, reached *progress) (*turn, error) {
	ev, err := readEvent(opts, stdin, reached)
	if err != nil {
		return nil, err
	}
	reached.event.Store(new(ev))
	t := newTurn(&ev, opts.budget, reached)
	if t.isFirstHook(opts) && !t.precedesCommand() {
		t.decide()
	}
	return t, nil
}

// readPayload reads all of stdin, and keeps what it has so far in reached.
func readPayload(stdin io.Reader, reached *progress) ([]byte, error) {
	const usual, limit = 1 << 20, maxPayload + 1<<20 // the slack is for the envelope around a full-sized tool input
	payload := make([]byte, 0, 4096)
	for len(payload) < limit {
		if len(payload) == cap(payload) {
			room := 4 * len(payload)
			if room > usual { // memory costs nothing until it is used, and copying does
				room = limit
			}
			payload = append(make([]byte, 0, room), payload...)
		}
		n, err := stdin.Read(payload[len(payload):cap(payload)])
		payload = payload[:len(payload)+n]
		reached.received.Store(new(payload))
		if errors.Is(err, io.EOF) {
			return payload, nil
		} else if err != nil {
			return nil, fmt.Errorf("cannot read the event: %w", err)
		}
	}
	return nil, errors.New("the event is over 64 MB")
}

func readEvent(opts options, stdin io.Reader, reached *progress) (client.Event, error) {
	payload, err := readPayload(stdin, reached)
	if err != nil {
		return client.Event{}, err
	}
	var ev client.Event
	fields, err := jsonpick.Parse(payload)
	if err == nil {
		ev, err = opts.dialect.Decode(fields, opts.event)
	}
	if err != nil {
		return client.Event{}, fmt.Errorf("cannot read the event: %w", err)
	}
	if ev.Identity == "" && ev.Client != client.Claude.Name { // the others give each hook the same payload
		ev.Identity = string(payload)
	}
	return ev, nil
}
