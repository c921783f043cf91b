// Package hookcore answers the events that a coding agent's client sends to a hook.
//
// Start with [Main]. A dialect turns the client's payload into a neutral event,
// one function per event decides, and the dialect words the reply. The hook
// takes no lock and changes no canon file; for a slash command it runs stet.
// Only with --wake does it exit 2, which clients otherwise read as "block":
// when it cannot decide, it lets the call through and tells the person.
package hookcore

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"stet/internal/hookspec"
	"stet/internal/jsonpick"
)

const (
	deadline   = 2 * time.Second
	maxPayload = 64 << 20
)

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
		return wake(opts, stdin, stderr, hookspec.WakeLimit)
	}
	run(opts, stdin, stdout, deadline)
	return 0
}

func run(opts options, stdin io.Reader, stdout io.Writer, limit time.Duration) {
	inTime(opts.dialect, stdout, limit, func() (*turn, error) { return answer(opts, stdin) })
}

func answer(opts options, stdin io.Reader) (*turn, error) {
	ev, err := readEvent(opts, stdin)
	if err != nil {
		return nil, err
	}
	t := newTurn(ev, opts)
	if !t.precedesCommand() {
		t.decide()
		t.catchUp()
		t.passOn()
	}
	return t, nil
}

func readEvent(opts options, stdin io.Reader) (event, error) {
	payload := bytes.NewBuffer(make([]byte, 0, 4096))
	// The slack is for the envelope around a full-sized tool input.
	const limit = maxPayload + 1<<20
	if _, err := payload.ReadFrom(io.LimitReader(stdin, limit)); err != nil {
		return event{}, fmt.Errorf("cannot read the event: %w", err)
	}
	if payload.Len() == limit {
		return event{}, errors.New("the event is over 64 MB")
	}
	var ev event
	fields, err := jsonpick.Parse(payload.Bytes())
	if err == nil {
		ev, err = opts.dialect.decode(fields, opts.event)
	}
	if err != nil {
		return event{}, fmt.Errorf("cannot read the event: %w", err)
	}
	return ev, nil
}
