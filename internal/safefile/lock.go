package safefile

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy reports a lock that another process did not give up in time.
var ErrBusy = errors.New("another stet process is still writing")

const lockPatience = 30 * time.Second

// Lock takes an exclusive operating-system lock on path, which ends with the
// process however that ends. It excludes goroutines too, and tries once even if
// ctx is done. The file is never removed, since that would admit a second holder.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	lock := flock.New(path, flock.SetFlag(os.O_RDWR|os.O_CREATE|noFollow), flock.SetPermissions(0o666))
	giveUp := time.Now().Add(lockPatience)
	for pause := time.Millisecond; ; pause = min(2*pause, 32*time.Millisecond) {
		// On Windows, an older stet holds the lock by having the file open.
		switch held, err := lock.TryLock(); {
		case held:
			return func() { _ = lock.Unlock() }, nil
		case err != nil && !isInUse(err):
			return nil, &os.PathError{Op: "lock", Path: path, Err: Cause(err)}
		case time.Now().After(giveUp):
			return nil, fmt.Errorf("%w: waited %v for %s", ErrBusy, lockPatience, path)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause/2 + rand.N(pause)):
		}
	}
}
