package hookcore

import (
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestOneOfParallelHooksIsFirst(t *testing.T) {
	state := t.TempDir()
	for event := range 1000 {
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

// A second compaction looks like the first, however much lies between them.
func TestARepeatedEventIsAnsweredAtAnyDistance(t *testing.T) {
	state := t.TempDir()
	for gap := 8100; gap < 8200; gap++ {
		client, first := strconv.Itoa(gap), 0
		for _, source := range []byte{byPlugin, bySettings} {
			sign(state, client, "compact", source)
		}
		sign(state, client, strings.Repeat("0", gap), bySettings)
		for _, source := range []byte{byPlugin, bySettings} {
			if isFirst(sign(state, client, "compact", source), "compact", source) {
				first++
			}
		}
		if first != 1 {
			t.Errorf("after %d bytes it was answered %d times", gap, first)
		}
	}
}
