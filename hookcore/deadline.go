package hookcore

import (
	"fmt"
	"io"
	"sync"
	"time"

	"stet/internal/plain"
)

// inTime decides, replies, and only then records what was sent. Deciding and
// recording each get limit, since a file system can stall.
func inTime(d dialect, stdout io.Writer, limit time.Duration, decide func() (*turn, error)) {
	var replied sync.Once // a second caller waits until the first has written
	giveUp := func(cause error) (first bool) {
		replied.Do(func() {
			first = true
			notice := "stet: this call was not checked: " + plain.Line(cause.Error()) + "; see: stet status"
			_, _ = stdout.Write(d.encode(event{}, reply{notice: notice}))
		})
		return first
	}
	done, timer := make(chan struct{}), time.NewTimer(limit)
	defer timer.Stop()
	go func() {
		defer close(done)
		defer func() {
			if p := recover(); p != nil { // once the reply is out, it stands
				giveUp(fmt.Errorf("internal error: %v", p))
			}
		}()
		growStack(0)
		t, err := decide()
		if err != nil {
			giveUp(err)
			return
		}
		sent := false
		replied.Do(func() { sent = t.send(stdout) })
		if sent {
			t.commit()
		}
	}()

	select {
	case <-done:
		return
	case <-timer.C:
	}
	if !giveUp(fmt.Errorf("it took more than %v", limit)) {
		select {
		case <-done:
		case <-time.After(limit):
		}
	}
}

// send does what was left until the decision stood, and writes the reply.
func (t *turn) send(stdout io.Writer) (ok bool) {
	if t.afterDeadline != nil {
		t.afterDeadline()
	}
	if out := dialectOf(t.client).encode(t.event, t.reply()); len(out) > 0 {
		_, err := stdout.Write(out)
		return err == nil
	}
	return true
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
