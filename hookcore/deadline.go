package hookcore

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"stet/internal/client"
)

// progress says how far deciding has come, so that [undecided] can take over from there.
type progress struct {
	received atomic.Pointer[[]byte] // the payload so far
	event    atomic.Pointer[client.Event]
	gated    atomic.Bool // the call writes no claimed path that it shows
	watching atomic.Bool // the files of an opaque call are being looked at
}

// answerWithin decides, replies, and only then records what was sent. Deciding and
// recording may each take limit, since a file system can stall. Deciding may take
// twice as long while files are being compared.
func answerWithin(opts options, stdout io.Writer, limit time.Duration, decide func(*progress) (*handler, error)) {
	var replied sync.Once // a second caller waits until the first has written
	var reached progress
	giveUp := func(cause error) (first bool) {
		out := undecided(opts, &reached, cause)
		replied.Do(func() {
			first = true
			_, _ = stdout.Write(out)
		})
		return first
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if p := recover(); p != nil { // once the reply is out, it stands
				giveUp(fmt.Errorf("internal error: %v", p))
			}
		}()
		h, err := decide(&reached)
		if err != nil {
			giveUp(err)
			return
		}
		sent := false
		replied.Do(func() { sent = h.send(stdout) })
		if sent {
			h.commit()
		}
	}()

	finishes := func() bool {
		select {
		case <-done:
			return true
		case <-time.After(limit):
			return false
		}
	}
	waited := limit
	if finishes() {
		return
	}
	if reached.watching.Load() {
		if finishes() {
			return
		}
		waited += limit
	}
	if !giveUp(fmt.Errorf("it took more than %v", waited)) {
		finishes() // the reply went out just in time, so wait for it to be recorded
	}
}

// send does what was left until the decision stood, and writes the reply.
func (h *handler) send(stdout io.Writer) (ok bool) {
	for _, fn := range h.out.afterDeciding {
		fn()
	}
	if out := client.Named(h.ev.Client).Encode(*h.ev, h.out.forClient()); len(out) > 0 {
		_, err := stdout.Write(out)
		return err == nil
	}
	return true
}
