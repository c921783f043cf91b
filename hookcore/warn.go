package hookcore

import (
	"strings"

	"stet/canon"
	"stet/internal/client"
)

// onlyWarns reports whether a rule that was broken lets the call pass. If so it has
// told the agent, with the given lines, or will at the first reply that can carry them.
func (p *project) onlyWarns(rule canon.Entry, lines ...string) bool {
	if !rule.Warn {
		return false
	}
	text := "stet: warning: this breaks a rule that only warns. Keep to it unless you have a reason not to.\n" + strings.Join(lines, "\n")
	switch {
	case p.ev.Kind == client.Stop || !p.out.reachesAgent():
		p.postpone("\n" + text)
	case p.out.size < maxMessage/2:
		p.out.add(text)
	default:
		p.out.add("stet: warning: this also breaks rule " + rule.Ref() + ".")
	}
	return true
}
