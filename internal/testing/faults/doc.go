// Package faults holds only tests. They run the real binaries on a full disk, a
// read-only mount and a stalled filesystem, and kill them before each change to
// the disk. The full disk is a tmpfs that fills at every block and every inode.
// They need Linux, and skip what needs ptrace or a user namespace where there is
// none. docs/reference/files.md says what they hold stet to.
package faults
