// Package hookcore answers the events that a coding agent's client sends to a hook.
//
// Start with [Main]. A dialect turns the client's payload into a neutral event,
// one function per event decides, and the dialect words the reply. The hook
// takes no lock and changes no canon file; for a slash command it runs stet.
// Only with [WakeFlag] does it exit 2, which clients otherwise read as "block":
// when it cannot decide, it lets the call through and tells the person.
package hookcore

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"stet/internal/jsonpick"
	"stet/internal/plain"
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
		return wake(opts, stdin, stderr, WakeLimit)
	}
	run(opts, stdin, stdout, deadline)
	return 0
}

// run decides, replies, and only then records what was sent.
func run(opts options, stdin io.Reader, stdout io.Writer, limit time.Duration) {
	type result struct {
		turn *turn
		err  error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if p := recover(); p != nil {
				r = result{err: fmt.Errorf("internal error: %v", p)}
			}
			done <- r
		}()
		growStack(0)
		r.turn, r.err = answer(opts, stdin)
	}()

	var r result
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case r = <-done:
	case <-timer.C:
		r.err = fmt.Errorf("it took more than %v", limit)
	}
	if r.err != nil {
		notice := "stet: this call was not checked: " + plain.Line(r.err.Error()) + "; see: stet status"
		_, _ = stdout.Write(opts.dialect.encode(event{}, reply{notice: notice}))
		return
	}

	defer func() { _ = recover() }() // the reply stands, whatever happens to the journals
	if r.turn.afterDeadline != nil {
		r.turn.afterDeadline()
	}
	if out := dialectOf(r.turn.client).encode(r.turn.event, r.turn.reply()); len(out) > 0 {
		if _, err := stdout.Write(out); err != nil {
			return
		}
	}
	r.turn.commit()
}

// growStack makes the runtime enlarge the stack once, while it is shallow. Doing
// so step by step, from deep calls, took a twentieth of the hook's time.
//
//go:noinline
func growStack(zero int) byte {
	if zero > 0 {
		var room [24 << 10]byte
		room[zero] = 1
		return room[zero/2]
	}
	return 0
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
