package check

import (
	"strings"
	"unicode"
)

const allowWord = "stet-allow"

// Exception returns what to put in a comment to excuse a line from the rule.
func (c *Check) Exception() string { return allowWord + " " + c.Rule.Ref() + ": REASON" }

// excuse returns the reason in a line's exception to the rule, or "".
func (c *Check) excuse(line string) string {
	before, rest, found := strings.Cut(line, allowWord)
	if !found || !strings.ContainsAny(before, "/#*;%!'-") { // some language's comment opens with each
		return ""
	}
	for _, exception := range strings.Split(rest, allowWord) {
		exception = strings.TrimPrefix(strings.TrimLeft(exception, ": \t"), "rule ")
		ref := exception[:strings.IndexAny(exception+" ", ": \t")]
		reason := strings.Trim(exception[len(ref):], ":-—*/>}#; \t")
		if (ref == c.Rule.Ref() || ref == c.Rule.ID) && strings.ContainsFunc(reason, unicode.IsLetter) && reason != "REASON" {
			return reason
		}
	}
	return ""
}
