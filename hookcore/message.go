package hookcore

import "strings"

// Claude Code replaces a message of over 10,000 characters with a preview. The
// rest of that is for the person's notices and the lines that count what was
// held back. The limit is applied to bytes of JSON, which are never fewer.
const maxMessage = 7400

// A message is what the agent is told, in whole lines.
type message struct {
	lines []string
	size  int
}

// add appends a line that must be said.
func (m *message) add(line string) {
	m.lines = append(m.lines, line)
	m.size += encodedSize(line)
}

func encodedSize(line string) int {
	return len(line) + strings.Count(line, `"`) + strings.Count(line, `\`) + strings.Count(line, "\n") + len(`\n`)
}

// list appends a heading and as many items as there is room for, and returns how many.
func (m *message) list(heading string, items []string) int {
	room, n := maxMessage-m.size-encodedSize(heading), 0
	for ; n < len(items); n++ {
		room -= encodedSize(items[n])
		if room < 0 && (n > 0 || m.size > 1000) {
			break
		}
	}
	if n > 0 {
		m.add(heading)
	}
	for _, item := range items[:n] {
		m.add(item)
	}
	return n
}

func (m *message) String() string { return strings.Join(m.lines, "\n") }
