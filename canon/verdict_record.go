package canon

import (
	"slices"
	"strings"

	"stet/internal/plain"
)

const (
	askedPrefix   = "Asked: "
	becausePrefix = "Because: "
)

// verdictRecord returns the "Asked:" and "Because:" lines, which tell a later reader where a rule came from.
func verdictRecord(it *Item, rule string) string {
	quote := func(text string) string { return maskCredentials(plain.Line(text)) }
	reason := ""
	if because := quote(it.Because); because != "" && because != plain.Line(rule) {
		reason = "\n" + becausePrefix + because
	}
	if it.Proposal != nil { // its first wording and its evidence are not for committing
		return strings.TrimSpace(reason)
	}
	name := func(label string) string {
		return quote(label) + " (" + plain.Clip(quote(it.Map[label]), 80) + ")"
	}
	text := askedPrefix + `"` + plain.Clip(quote(it.Question), 300) + `" — `
	if labels := it.Labels(); !slices.Contains(labels, it.Verdict) {
		text += "verdict: " + strings.TrimSuffix(quote(it.Verdict), ".")
	} else {
		text += "chose " + name(it.Verdict)
		joint := " over "
		for _, label := range labels {
			if label != it.Verdict {
				text, joint = text+joint+name(label), ", "
			}
		}
	}
	return text + "." + reason
}

// Detail returns the body on one line, without the record of the question
// that a rule came from. It is what an agent is told besides the text.
func (e Entry) Detail() string {
	lines := slices.DeleteFunc(strings.Split(e.Body, "\n"), func(line string) bool {
		return e.Passage == "" && e.From != "" && e.From != fromCorrection && (strings.HasPrefix(line, askedPrefix) || strings.HasPrefix(line, becausePrefix))
	})
	return plain.Line(strings.Join(lines, " "))
}
