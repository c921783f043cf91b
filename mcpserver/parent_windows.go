package mcpserver

import (
	"context"
	"os"
)

// awaitParentExit returns when the process that started this one has ended.
// If that cannot be known, it returns when ctx ends.
func awaitParentExit(ctx context.Context) {
	if parent, err := os.FindProcess(os.Getppid()); err == nil {
		if _, err := parent.Wait(); err == nil {
			return
		}
	}
	<-ctx.Done()
}
