package canon

import (
	"strings"

	"stet/internal/plain"
)

// AfterUnion corrects a union merge of a canon file, given its three sources.
// Union cannot take a line out, so after a revert or a cherry-pick it keeps
// those of the neighbouring entries. A line with an id that the base has, and
// either side lacks, is dropped.
func AfterUnion(union, base, ours, theirs string) string {
	marked := func(text string) map[string]bool {
		set := map[string]bool{}
		for _, l := range splitLines(text) {
			if l.id != "" {
				set[strings.TrimSpace(l.raw)] = true
			}
		}
		return set
	}
	was := marked(base)
	a := marked(ours)
	b := marked(theirs)
	lines := splitLines(union)
	var c change
	for i, l := range lines {
		// A line that a formatter wrapped has its id only on its last part, and must stay whole.
		wrapped := i > 0 && lines[i-1].kind != lineBlank && lines[i-1].id == "" && lines[i-1].text != ">" && l.kind != lineHeading && l.kind != lineTombstone
		if text := strings.TrimSpace(l.raw); was[text] && (!a[text] || !b[text]) && !wrapped {
			c.delete(i)
		}
	}
	return c.apply(lines, plain.LineEnd(union))
}
