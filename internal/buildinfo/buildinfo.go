// Package buildinfo holds the version that all three binaries report.
package buildinfo

// Version is set by the linker; see the Makefile.
var Version = "dev"
