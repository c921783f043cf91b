package session

import (
	"os"
	"path/filepath"
	"strconv"
	"time"

	"stet/internal/safefile"
)

// A Vigil is one process's right to wake a client. A later one replaces it.
type Vigil struct{ path, token string }

func vigilFile(state, client string) string {
	return filepath.Join(dir(state), fileName(client)+".wake")
}

// BeginVigil takes the right to wake a client from whoever had it.
func BeginVigil(state, client string) (Vigil, error) {
	v := Vigil{vigilFile(state, client), strconv.Itoa(os.Getpid()) + " " + strconv.FormatInt(time.Now().UnixNano(), 10)}
	return v, safefile.WriteOwn(v.path, []byte(v.token), 0o600)
}

// EndVigil tells whoever would wake a client that there is no need.
func EndVigil(state, client string) { _ = os.Remove(vigilFile(state, client)) }

// Holds reports whether the vigil has been neither ended nor replaced.
func (v Vigil) Holds() bool {
	data, _ := safefile.ReadOwn(v.path, 1<<10)
	return string(data) == v.token
}

// End ends the vigil, and reports whether it held until then.
func (v Vigil) End() bool { return v.Holds() && os.Remove(v.path) == nil }
