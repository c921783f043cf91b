package session

import (
	"os"
	"path/filepath"
	"strconv"
	"time"

	"stet/internal/safefile"
)

// A Waiter is one process's right to wake a client. A later one replaces it.
type Waiter struct{ path, token string }

func waiterFile(state, client string) string {
	return filepath.Join(dir(state), fileName(client)+".wake")
}

// BeginWait takes the right to wake a client from whoever had it.
func BeginWait(state, client string) (Waiter, error) {
	w := Waiter{waiterFile(state, client), strconv.Itoa(os.Getpid()) + " " + strconv.FormatInt(time.Now().UnixNano(), 10)}
	return w, safefile.WriteOwn(w.path, []byte(w.token), 0o600)
}

// EndWait tells whoever would wake a client that there is no need.
func EndWait(state, client string) { _ = os.Remove(waiterFile(state, client)) }

// Holds reports whether the wait has been neither ended nor replaced.
func (w Waiter) Holds() bool {
	data, _ := safefile.ReadOwn(w.path, 1<<10)
	return string(data) == w.token
}

// End ends the wait, and reports whether it held until then.
func (w Waiter) End() bool { return w.Holds() && os.Remove(w.path) == nil }
