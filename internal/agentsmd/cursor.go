package agentsmd

import (
	"path"
	"slices"
	"strings"

	"stet/canon"
)

// A frontMatter says when Cursor loads one of its rule files.
type frontMatter struct {
	globs       []string
	alwaysApply string // "true", "false" or unset
}

func readFrontMatter(text string) frontMatter {
	fields, _, _ := readFields(strings.Split(text, "\n"))
	file := RuleFile{fields: fields}
	return frontMatter{globs: file.List("globs"), alwaysApply: file.Word("alwaysapply")}
}

// wants reports whether a rule belongs in the file. One that Cursor loads only
// on request gets none.
func (f frontMatter) wants(e canon.Entry) bool {
	if len(f.globs) == 0 || f.alwaysApply == "true" {
		return f.alwaysApply != "false"
	}
	included := slices.DeleteFunc(slices.Clone(e.Globs), func(g string) bool { return strings.HasPrefix(g, "!") })
	for _, ours := range included {
		if slices.ContainsFunc(f.globs, func(theirs string) bool { return mayOverlap(ours, theirs) }) {
			return true
		}
	}
	return len(included) == 0
}

// mayOverlap reports whether some path could match both globs, going by their
// fixed ends. It errs towards yes, and does not depend on which files exist.
func mayOverlap(a, b string) bool {
	headA, tailA := fixedEnds(a)
	headB, tailB := fixedEnds(b)
	return (strings.HasPrefix(headA, headB) || strings.HasPrefix(headB, headA)) &&
		(strings.HasSuffix(tailA, tailB) || strings.HasSuffix(tailB, tailA))
}

// fixedEnds returns what every path that g covers starts and ends with.
func fixedEnds(g string) (head, tail string) {
	g = strings.TrimPrefix(strings.TrimPrefix(g, "./"), "/")
	first, last := strings.IndexAny(g, "*?[{"), strings.LastIndexAny(g, "*?]}")
	switch {
	case first >= 0 && strings.HasSuffix(g, "/"):
		return g[:first], ""
	case first >= 0:
		return g[:first], strings.TrimPrefix(g[max(first, last)+1:], "/")
	case path.Ext(g) == "" || path.Ext(g) == path.Base(g): // taken for a directory
		return g, ""
	}
	return g, g
}
