package safefile

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"
)

// ErrBusy reports a lock that another process did not give up in time.
var ErrBusy = errors.New("another stet process is still writing")

const lockPatience = 30 * time.Second

// Lock takes an exclusive operating-system lock on path, which ends with the
// process however that ends. It excludes goroutines too. The file is never
// removed, since that would admit a second holder.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	giveUp := time.Now().Add(lockPatience)
	for pause := time.Millisecond; ; pause = min(2*pause, 32*time.Millisecond) {
		var f *os.File
		if f, err = tryLock(path); err != nil {
			return nil, err
		}
		if f != nil {
			return func() { _ = f.Close() }, nil
		}
		if time.Now().After(giveUp) {
			return nil, fmt.Errorf("%w: waited %v for %s", ErrBusy, lockPatience, path)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause/2 + rand.N(pause)):
		}
	}
}
