package files

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// InParallel calls do with each number below n until the deadline, and returns
// how many it did, which are the first ones. For a few it starts no thread.
func InParallel(n int, deadline time.Time, do func(i int)) (done int) {
	const perThread = 64
	var next atomic.Int64
	work := func() {
		for time.Now().Before(deadline) {
			i := int(next.Add(1) - 1)
			if i >= n {
				return
			}
			do(i)
		}
	}
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, n/perThread) {
		wg.Go(work)
	}
	work()
	wg.Wait()
	return min(n, int(next.Load()))
}
