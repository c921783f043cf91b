// Package programs tests stet, stet-hook and stet-mcp as a person or a client
// runs them. It holds the runner of the scenarios in testdata/scripts, the
// snapshots of what a release promises, and the tests that use real git.
//
// To give scenarios a new command, add it to the commands map in the init of a
// script_*_test.go file.
package programs
