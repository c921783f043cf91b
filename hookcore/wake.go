package hookcore

import (
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"

	"stet/canon"
	"stet/internal/client"
	"stet/internal/session"
)

const (
	wakeStatus = 2
	wakePoll   = 500 * time.Millisecond
)

// wake waits, after a turn has ended, for the outcome of a question that the
// session asked or was denied by. It returns wakeStatus if it has written one to stderr.
func wake(opts options, stdin io.Reader, stderr io.Writer, limit time.Duration) (status int) {
	defer func() { _ = recover() }() // a panic would exit with wakeStatus
	ev, err := readEvent(opts, stdin, new(progress))
	// A headless client would wait for this process, then drop what it said.
	if err != nil || ev.Kind != client.Stop || !ev.Attended || ev.Agent != "" {
		return 0
	}
	h := newHandler(&ev, opts.budget, new(progress))
	if !h.isFirstHook(opts) {
		return 0
	}
	open, settled := h.awaited()
	if len(open)+len(settled) == 0 {
		return 0
	}
	waiter, err := session.BeginWait(h.work.projects[0].StateDir(), h.clientKey())
	if err != nil {
		return 0
	}
	defer waiter.End()

	gone := watchClient(ev.ClientPID)
	for end := time.Now().Add(limit); len(settled) == 0; {
		time.Sleep(wakePoll)
		if len(open) == 0 || !waiter.Holds() || gone() || time.Now().After(end) {
			return 0
		}
		if slices.ContainsFunc(open, awaitedQuestion.moved) {
			h = newHandler(&ev, opts.budget, new(progress)) // another hook may have told it meanwhile
			open, settled = h.awaited()
		}
	}
	for _, q := range settled {
		h.verdicts.send(q.project)
	}
	if h.out.size == 0 || gone() || !waiter.End() {
		return 0
	}
	// Claude Code labels a waking message as neither the person's input nor their
	// approval, so the model is pointed to a tool that it can trust.
	h.out.add("stet: stet_await confirms this. If any of your work waited for it, take that up again.")
	if _, err := io.WriteString(stderr, h.out.String()+"\n"); err != nil {
		return 0
	}
	status = wakeStatus
	h.commit()
	return status
}

type awaitedQuestion struct {
	project *project
	id      string
}

func (q awaitedQuestion) moved() bool {
	status, _ := q.project.Status(q.id)
	return status != canon.Pending
}

// awaited returns the session's questions that are open, and those whose
// outcome it has yet to hear. A draft verdict leaves its question open.
func (h *handler) awaited() (open, settled []awaitedQuestion) {
	for _, p := range h.work.onePerJournal() {
		for id := range p.state.Questions {
			switch out, err := p.Outcome(id); {
			case err != nil || out.Proposal: // no work waits for a proposal
			case out.Status == canon.Pending:
				open = append(open, awaitedQuestion{p, id})
			default:
				n, ok := session.NewsOf(p.StateDir(), id)
				if ok && p.state.LastNews[id] != n.Stamp() {
					settled = append(settled, awaitedQuestion{p, id})
				}
			}
		}
	}
	return open, settled
}

// clientKey names the client's process where that is known, so that a waker
// also ends when its client moves on to another session.
func (h *handler) clientKey() string {
	if h.ev.ClientPID > 0 {
		return "pid-" + strconv.Itoa(h.ev.ClientPID)
	}
	return h.ev.Session
}

// endWaiter ends the wait of the client's waker, if it has one.
func (h *handler) endWaiter() {
	if h.ev.Attended && len(h.work.projects) > 0 {
		session.EndWait(h.work.projects[0].StateDir(), h.clientKey())
	}
}

// watchClient returns a test of whether the client has ended. A shell or a
// wrapper may stand between it and this process, and outlive it.
func watchClient(pid int) (gone func() bool) {
	parent := os.Getppid()
	if pid <= 0 {
		pid = parent
	}
	client, err := os.FindProcess(pid)
	if err != nil {
		return func() bool { return true }
	}
	if runtime.GOOS != "windows" {
		return func() bool {
			return os.Getppid() != parent || errors.Is(client.Signal(syscall.Signal(0)), os.ErrProcessDone)
		}
	}
	ended := make(chan struct{}, 1)
	go func() {
		_, _ = client.Wait()
		ended <- struct{}{}
	}()
	return func() bool { return len(ended) > 0 }
}
