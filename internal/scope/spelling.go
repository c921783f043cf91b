package scope

import (
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Key returns the one spelling in which paths and globs are compared: composed,
// and in lower case if fold is set. A keyboard gives "é" as one character, while
// macOS may store it as "e" and an accent. An ASCII name is only scanned.
func Key(name string, fold bool) string {
	name = norm.NFC.String(name)
	if fold {
		return strings.ToLower(name)
	}
	return name
}

// Key returns a path as the scope compares it, and as [Scope.Bases] spells it.
func (s *Scope) Key(path string) string { return Key(path, s.fold) }

// Spellings returns the names under which to look for a path on disk. macOS
// finds it by either. Elsewhere each is a file of its own.
func Spellings(path string) []string {
	composed := norm.NFC.String(path)
	if decomposed := norm.NFD.String(path); decomposed != composed && runtime.GOOS != "darwin" {
		return []string{composed, decomposed}
	}
	return []string{composed}
}
