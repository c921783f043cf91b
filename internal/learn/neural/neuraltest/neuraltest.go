// Package neuraltest gives tests the real sentence model.
//
// Start with [Need]. Without the model a test is skipped, or fails if CI is set.
package neuraltest

import (
	"os"
	"testing"
)

// Variable names the model's folder for tests. It is not the variable that stet
// reads, so that a test has the model only if it asks.
const Variable = "STET_TEST_MODEL"

// Need returns the folder of the model.
func Need(t testing.TB) string {
	t.Helper()
	dir := os.Getenv(Variable)
	if dir == "" {
		const missing = `this needs the sentence model: run "make model", then "make test", or set ` + Variable
		if os.Getenv("CI") != "" {
			t.Fatal(missing)
		}
		t.Skip(missing)
	}
	return dir
}
