#!/bin/sh
# Runs the tests of the concurrent code under the race detector, which needs a C
# compiler. Arguments go to "go test".
set -eu
go=${GO:-go}
# The detector otherwise sleeps for a second as each process exits.
export CGO_ENABLED=1 GORACE=atexit_sleep_ms=0

"$go" test -race -timeout 30m "$@" ./canon ./hookcore ./judge ./mcpserver ./internal/session ./internal/learn/... \
	./internal/ops ./internal/notify ./internal/safefile ./internal/files ./internal/sweep ./internal/watch
"$go" test -race "$@" -run 'Writer|Waiters|TestScripts/^(mcp|await|hook_wake)' ./internal/testing/programs
