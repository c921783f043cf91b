// Package browsertest gives tests a real browser.
//
// Start with [Need]. Without a browser a test is skipped, or fails if CI is set.
package browsertest

import (
	"os"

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
