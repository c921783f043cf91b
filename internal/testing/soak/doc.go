// Package soak holds only a test, in which 32 simulated agents and a person work
// on one repository through the real binaries. A ledger records all that stet
// acknowledged, and is compared with the files afterwards. The test fails if
// a note, rule or verdict is lost or doubled, a write passes an open claim, an
// agent hears the wrong verdict, or doctor finds damage.
//
// It runs for a few seconds by default. For longer, and to see the figures:
//
//	go test ./internal/testing/soak -soak 5m -v
package soak
