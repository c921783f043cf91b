package hookcore

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
)

func TestOneOfParallelHooksIsFirst(t *testing.T) {
	state := t.TempDir()
	for event := range 1000 { // well past the part of the register that is read
		key := "k" + strconv.Itoa(event/3) // each comes three times
		var first atomic.Int32
		var hooks sync.WaitGroup
		for _, source := range []byte{bySettings, byPlugin, byOriginal} {
			hooks.Go(func() {
				if isFirst(sign(state, "client", key, source), key, source) {
					first.Add(1)
				}
			})
		}
		if hooks.Wait(); first.Load() != 1 {
			t.Fatalf("event %d was answered %d times", event, first.Load())
		}
	}
}
