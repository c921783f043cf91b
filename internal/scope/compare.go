package scope

import (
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
	inner = slices.DeleteFunc(slices.Clone(inner), excludes)
	if len(inner) == 0 {
		inner = []string{"**"}
	}
	return !slices.ContainsFunc(inner, func(g string) bool {
		return !slices.ContainsFunc(outer, func(o string) bool {
			dir := strings.TrimSuffix(strings.TrimSuffix(o, "**"), "/")
			return o == g || o == "**" || !strings.ContainsAny(dir, "*?{") && strings.HasPrefix(g+"/", dir+"/")
		})
	})
}
