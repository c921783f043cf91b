// Package wine holds the tests that run the Windows binaries under wine.
//
// They need Debian's wine, wine64 and binutils-mingw-w64-x86-64. Without those
// they skip, or fail if CI is true. docs/reference/clients.md says what they prove.
package wine
