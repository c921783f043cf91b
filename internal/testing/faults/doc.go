// Package faults holds only tests. They run the real binaries on a full disk, a
// read-only mount and a stalled filesystem, and kill them before each change to
// the disk. docs/failures.md says what they hold stet to.
package faults
