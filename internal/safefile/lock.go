package safefile

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy reports a lock that another process did not give up in time.
var ErrBusy = errors.New("another stet process is still writing")

const lockTimeout = 30 * time.Second

// Lock takes an exclusive operating-system lock on path, which ends with the
// process however that ends. It excludes goroutines too, and tries once even if
// ctx is done. The file is never removed, since that would admit a second holder.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	lock, err := acquire(ctx, path)
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// LockBriefly is [Lock], but removes the file on unlocking. All who lock path must use it.
func LockBriefly(ctx context.Context, path string) (unlock func(), err error) {
	for {
		lock, err := acquire(ctx, path)
		if err != nil {
			return nil, err
		}
		if runtime.GOOS == "windows" { // where a file that anyone has open cannot be removed
			return func() { _ = lock.Unlock(); _ = os.Remove(path) }, nil
		}
		held, err := lock.Stat()
		// The lock counts only if no earlier holder has removed the file meanwhile.
		if now, _ := os.Lstat(path); err == nil && os.SameFile(held, now) {
			return func() { _ = os.Remove(path); _ = lock.Unlock() }, nil
		}
		if err = errors.Join(err, lock.Unlock()); err != nil {
			return nil, err
		}
	}
}

func acquire(ctx context.Context, path string) (*flock.Flock, error) {
	lock := flock.New(path, flock.SetFlag(os.O_RDWR|os.O_CREATE|noFollow), flock.SetPermissions(0o666))
	giveUp := time.Now().Add(lockTimeout)
	for pause := time.Millisecond; ; pause = min(2*pause, 32*time.Millisecond) {
		// On Windows, an older stet holds the lock by having the file open.
		switch held, err := lock.TryLock(); {
		case held:
			return lock, nil
		case err != nil && !isInUse(err):
			return nil, &os.PathError{Op: "lock", Path: path, Err: Cause(err)}
		case time.Now().After(giveUp):
			return nil, fmt.Errorf("%w: waited %v for %s", ErrBusy, lockTimeout, path)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause/2 + rand.N(pause)):
		}
	}
}
