// Package browsertest gives tests a real browser.
//
// Start with [Launch]. Without a browser a test is skipped, or fails if CI is set.
package browsertest

import (
	"context"
	"os"
	"testing"

	"stet/internal/browser"
)

// A Test is what [Need] uses of a test or a scenario.
type Test interface {
	Skip(...any)
	Fatal(...any)
}

// Need returns the browser's path, for a test whose subject launches it.
func Need(t Test) string {
	path, err := browser.Find()
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return path
}

// Launch starts a browser that is closed when the test ends.
func Launch(t testing.TB, flags ...string) *browser.Browser {
	t.Helper()
	Need(t)
	// The test's context is done before its clean-ups, which may still want the browser.
	b, err := browser.Launch(context.WithoutCancel(t.Context()), flags...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := b.Close(); err != nil {
			t.Error(err)
		}
	})
	return b
}
