//go:build unix

package safefile

import (
	"errors"
	"syscall"
)

const noBlock, noFollow = syscall.O_NONBLOCK, syscall.O_NOFOLLOW

// isInUse reports whether a lock that failed is worth trying again.
func isInUse(err error) bool { return errors.Is(err, syscall.EINTR) }

func retryRename(rename func() error) error { return rename() }
