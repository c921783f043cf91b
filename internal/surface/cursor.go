package surface

import (
	"path"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/scope"
)

// A frontMatter says when Cursor loads one of its rule files.
type frontMatter struct {
	globs       []string
	alwaysApply string // "true", "false" or unset
}

// readFrontMatter goes by lines, since Cursor's bare "globs: **/*.ts" is not YAML.
func readFrontMatter(text string) frontMatter {
	var f frontMatter
	first, rest, _ := strings.Cut(text, "\n")
	if strings.TrimSpace(first) != "---" {
		return f
	}
	key := ""
	for line := range strings.Lines(rest) {
		if line = strings.TrimSpace(line); line == "---" {
			break
		}
		value, isItem := strings.CutPrefix(line, "- ")
		if !isItem {
			key, value, _ = strings.Cut(line, ":")
		}
		switch value = strings.TrimSpace(value); strings.ToLower(key) {
		case "alwaysapply":
			f.alwaysApply = strings.ToLower(value)
		case "globs":
			if strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
				value = value[1 : len(value)-1]
			}
			f.globs = append(f.globs, scope.Split(strings.NewReplacer(`"`, "", "'", "").Replace(value))...)
		}
	}
	return f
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
