//go:build unix

package index

import (
	"time"

	"golang.org/x/sys/unix"
)

// identify returns what tells one state of a file from any other, and when it last changed.
func identify(path string) (id string, changed time.Time, err error) {
	var s unix.Stat_t
	err = unix.Stat(path, &s)
	changed = time.Unix(0, max(s.Mtim.Nano(), s.Ctim.Nano()))
	return numbers(int64(s.Dev), int64(s.Ino), s.Size, s.Mtim.Nano(), s.Ctim.Nano()), changed, err
}
