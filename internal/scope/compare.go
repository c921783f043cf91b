package scope

import (
	"path"
	"slices"
	"strings"
)

func excludes(g string) bool { return strings.HasPrefix(g, "!") }

// Same reports whether two lists have the same globs, in any order.
func Same(a, b []string) bool {
	sorted := func(globs []string) []string { return slices.Compact(slices.Sorted(slices.Values(globs))) }
	return slices.Equal(sorted(a), sorted(b))
}

// Inside reports whether all that the inner globs cover is surely covered by the
// outer ones, whichever files exist.
func Inside(inner, outer []string) bool {
	switch {
	case len(outer) == 0:
		return true
	case slices.ContainsFunc(outer, excludes):
		return Same(inner, outer)
	}
	if inner = slices.DeleteFunc(slices.Clone(inner), excludes); len(inner) == 0 {
		inner = []string{"**"}
	}
	return !slices.ContainsFunc(inner, func(g string) bool {
		return !slices.ContainsFunc(outer, func(o string) bool {
			dir := strings.TrimSuffix(strings.TrimSuffix(o, "**"), "/")
			return o == g || o == "**" || !strings.ContainsAny(dir, "*?{") && strings.HasPrefix(g+"/", dir+"/")
		})
	})
}

// MayOverlap reports whether some path could match both lists of globs, going by
// their fixed ends. It errs towards yes, and does not depend on which files exist.
func MayOverlap(a, b []string) bool {
	a, b = slices.DeleteFunc(slices.Clone(a), excludes), slices.DeleteFunc(slices.Clone(b), excludes)
	for _, one := range a {
		head, tail := fixedEnds(one)
		for _, other := range b {
			otherHead, otherTail := fixedEnds(other)
			if (strings.HasPrefix(head, otherHead) || strings.HasPrefix(otherHead, head)) &&
				(strings.HasSuffix(tail, otherTail) || strings.HasSuffix(otherTail, tail)) {
				return true
			}
		}
	}
	return len(a) == 0 || len(b) == 0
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
