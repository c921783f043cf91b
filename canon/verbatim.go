package canon

import (
	"strings"

	"stet/internal/markdown"
	"stet/internal/plain"
)

// markVerbatim marks the code fence or comment that lines[0] opens, and returns how many lines that is.
func markVerbatim(lines []line) int {
	n, kind := commentLength(lines), lineIgnored
	if n == 0 {
		n = fenceLength(lines)
		kind = lineText
	}
	for i := range lines[:n] {
		l := &lines[i]
		if l.kind == lineTombstone {
			continue
		}
		text := strings.TrimRight(plain.Repair(l.raw), " \t\r\n")
		if inner := newLine(strings.TrimPrefix(strings.TrimSpace(text), "<!--"), l.number); kind == lineIgnored && inner.kind == lineHeading {
			l.commentedOut = true
			if inner.id != "" {
				l.n = inner.n
			} else {
				l.n = 0
			}
		}
		l.kind, l.text, l.id, l.verbatim = kind, text, "", true
	}
	return n
}

// opensComment reports whether a line starts with a comment other than an id comment.
func opensComment(l line) bool {
	return (l.kind == lineText || l.kind == lineIgnored && !l.conflict) && strings.HasPrefix(strings.TrimSpace(l.text), "<!--")
}

// commentLength returns how many lines the comment that lines[0] opens has, or
// 0. Unlike a renderer, it does not end the comment at an id comment, so a
// person can comment out an entry.
func commentLength(lines []line) int {
	if !opensComment(lines[0]) {
		return 0
	}
	if text := strings.TrimSpace(lines[0].text); strings.HasSuffix(text, "-->") {
		return 1
	} else if strings.Contains(text, "-->") {
		return 0
	}
	marked := lines[0].id != "" // a line with an id is inside
	for i := 1; i < len(lines); i++ {
		l := lines[i]
		marked = marked || l.id != ""
		switch {
		case l.kind == lineTombstone:
		case opensComment(l) && !strings.Contains(l.text, "-->"):
			return 0
		case opensComment(l) && marked: // a whole comment of its own
		case strings.HasSuffix(l.text, "-->") && (l.id == "" || !strings.HasSuffix(cleanLine(l.raw), marker(l.id, l.lineage)[1:])):
			return i + 1
		}
	}
	return 0
}

// opensFence returns the code fence that a line opens, or "".
func opensFence(l line) markdown.Fence {
	if l.kind != lineText || l.id != "" {
		return ""
	}
	return markdown.OpenFence(l.text)
}

// fenceLength returns how many lines the code fence that lines[0] opens has, or
// 0. One that is not closed before a line with an id hides nothing.
func fenceLength(lines []line) int {
	const longest = 500 // keeps a file of unclosed openers linear
	fence := opensFence(lines[0])
	for i := 1; fence != "" && i < min(len(lines), longest) && lines[i].id == ""; i++ {
		if fence.ClosedBy(lines[i].raw) {
			return i + 1
		}
	}
	return 0
}
