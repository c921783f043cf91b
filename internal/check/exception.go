package check

import (
	"slices"
	"strings"
	"unicode"
)

const allowWord = "stet-allow"

// Exception returns what to put in a comment to excuse a line from the rule.
func (c *Check) Exception() string { return allowWord + " " + c.Rule.Ref() + ": REASON" }

// excuse returns the reason in a line's exception to the rule, or "".
func (c *Check) excuse(line string) string {
	before, rest, found := strings.Cut(line, allowWord)
	opens := func(opener string) bool { return strings.HasSuffix(strings.TrimRight(before, " \t"), opener) }
	if !found || !slices.ContainsFunc([]string{"//", "#", "*", "--", ";", "%", "!", " '", "REM"}, opens) {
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
