package index

import (
	"os"
	"time"
)

// identify gives no time of change, since a program can set back all that Stat
// reports here. So an index is never sealed.
func identify(path string) (id string, changed time.Time, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", changed, err
	}
	return numbers(info.Size(), info.ModTime().UnixNano()), changed, nil
}
