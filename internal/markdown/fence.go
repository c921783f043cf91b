package markdown

import "strings"

// A Fence is the run of backticks or tildes that opens a block of code.
type Fence string

// OpenFence returns the fence that a line opens, at any indent, or "".
func OpenFence(line string) Fence {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") { // a code span
		return ""
	}
	return Fence(line[:len(line)-len(info)])
}

// ClosedBy reports whether a line ends the block that f opened.
func (f Fence) ClosedBy(line string) bool {
	line = strings.TrimSpace(line)
	return f != "" && len(line) >= len(f) && strings.Trim(line, string(f[:1])) == ""
}

// EndsInFence reports whether text opens a block of code that it does not close.
func EndsInFence(text string) bool {
	var open Fence
	for line := range strings.Lines(text) {
		if open == "" {
			open = OpenFence(line)
		} else if open.ClosedBy(line) {
			open = ""
		}
	}
	return open != ""
}
