package agentsmd

import (
	"path"
	"strings"
)

// Generated returns a test of whether a line, from 1, is in one of stet's
// blocks. Only Markdown and other tools' rule files can have one.
func Generated(name, text string) func(line int) bool {
	var lines []span
	if readerOf(name) != unknown || path.Ext(name) == ".md" {
		spans, _ := findBlocks(text) // a damaged block counts as the person's text
		for _, s := range spans {
			lines = append(lines, span{1 + strings.Count(text[:s.start], "\n"), 1 + strings.Count(text[:s.end], "\n")})
		}
	}
	return func(line int) bool {
		for _, s := range lines {
			if s.start <= line && line <= s.end {
				return true
			}
		}
		return false
	}
}
