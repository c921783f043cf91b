package notify

import (
	"context"
	"os"
	"time"

	"stet/internal/safefile"
)

// A judge that an ask started stays this long with no page open: briefly if
// nothing waits, and longer if something does.
const (
	idleEmpty   = 30 * time.Second
	idleWaiting = 10 * time.Minute
)

// AwaitIdle returns when the registered judge is no longer needed, or when
// ctx ends. In the first case the directory is locked, so that no asker is given
// the address of a judge that is leaving.
func (d *JudgeDir) AwaitIdle(ctx context.Context) {
	empty, waiting := idleEmpty, idleWaiting
	if limit, err := time.ParseDuration(os.Getenv("STET_JUDGE_IDLE")); err == nil && limit > 0 {
		empty, waiting = limit, limit
	}
	idle := func() bool {
		if _, err := os.Stat(d.store.StateDir()); err != nil {
			return true
		}
		limit := empty
		if claims, broken, _ := d.store.Claims(); len(claims)+len(broken) > 0 {
			limit = waiting
		}
		return d.age(viewedFile) == never && min(d.age(wantedFile), d.age(urlFile)) > limit
	}
	tick := time.NewTicker(max(empty/6, time.Millisecond))
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		if !idle() {
			continue
		}
		// Locking fails if the directory was deleted, and then nobody can find this judge anyway.
		d.unlock, _ = safefile.Lock(ctx, d.path(startLockFile))
		if idle() { // an asker may have come before the lock was taken
			return
		}
		d.Unlock()
	}
}
