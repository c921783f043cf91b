//go:build !windows

package mcpserver

import (
	"context"
	"os"
	"time"
)

// awaitParentExit returns when the process that started this one has ended, or
// ctx has. It polls: Linux's parent-death signal follows the parent's thread,
// which a client with a thread pool may end at any time.
func awaitParentExit(ctx context.Context) {
	for parent := os.Getppid(); os.Getppid() == parent; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(2 * time.Second):
		}
	}
}
