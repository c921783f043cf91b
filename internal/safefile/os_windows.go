package safefile

import (
	"errors"
	"syscall"
	"time"
)

const (
	noBlock             = 0
	noFollow            = 0
	errSharingViolation = syscall.Errno(32)
)

// isInUse reports whether another process has the file open, and does not share it.
func isInUse(err error) bool { return errors.Is(err, errSharingViolation) }

// retryRename retries briefly, because Windows refuses while a reader has the target open.
func retryRename(rename func() error) (err error) {
	for range 100 {
		err = rename()
		if !isInUse(err) && !errors.Is(err, syscall.ERROR_ACCESS_DENIED) {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return err
}
