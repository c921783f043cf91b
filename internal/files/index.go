package files

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"

	"stet/internal/scope"
)

// An Index finds the paths that a glob matches without trying it on them all.
// It is safe for concurrent use.
type Index struct {
	root  string
	fold  bool
	paths []string // in the order of keys
	keys  []string // the [scope.Key] of each path
	names func() *nameIndex
}

// NewIndex indexes paths from root; fold ignores case. It takes over the slice.
func NewIndex(root string, paths []string, fold bool) *Index {
	x := &Index{root: root, fold: fold}
	slices.Sort(paths)
	x.paths = slices.Compact(paths)
	x.keys = x.paths
	if slices.ContainsFunc(x.paths, func(path string) bool { return x.key(path) != path }) {
		slices.SortStableFunc(x.paths, func(a, b string) int { return strings.Compare(x.key(a), x.key(b)) })
		x.keys = make([]string, len(x.paths))
		for i, path := range x.paths {
			x.keys[i] = x.key(path)
		}
	}
	x.names = sync.OnceValue(func() *nameIndex { return indexNames(x.keys) })
	return x
}

func (x *Index) key(path string) string { return scope.Key(path, x.fold) }

// Paths returns every path, sorted. The caller must not change it.
func (x *Index) Paths() []string { return x.paths }

// Has reports whether path itself is in the index.
func (x *Index) Has(path string) bool {
	_, found := slices.BinarySearch(x.keys, x.key(path))
	return found
}

// Holds reports whether the index has path, or anything below it.
func (x *Index) Holds(path string) bool { return x.Has(path) || x.below(x.key(path)).size() > 0 }

// Compile is [scope.Compile] for these paths. A bad glob matches nothing.
func (x *Index) Compile(globs ...string) *scope.Scope {
	compiled, _ := scope.Compile(x.root, globs, x.fold)
	return compiled
}

// First returns a path that the scope of globs covers, or "".
func (x *Index) First(globs ...string) string {
	for path := range x.Matches(globs...) {
		return path
	}
	return ""
}

// Matches yields each path that the scope of globs covers, once.
func (x *Index) Matches(globs ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var spans []span
		narrowed := false
		for _, g := range globs {
			if !strings.HasPrefix(g, "!") {
				narrowed = true
				for _, alternative := range scope.Alternatives(x.root, g) {
					spans = append(spans, x.candidates(x.key(alternative))...)
				}
			}
		}
		if !narrowed {
			spans = []span{{0, int32(len(x.paths))}}
		} else if len(spans) == 0 {
			return
		}
		slices.SortFunc(spans, func(a, b span) int { return int(a.from - b.from) })
		compiled, next := x.Compile(globs...), int32(0)
		for _, s := range spans {
			for next = max(next, s.from); next < s.to; next++ {
				if compiled.Match(x.paths[next]) && !yield(x.paths[next]) {
					return
				}
			}
		}
	}
}

// A span is a run of sorted paths, such as those of a directory.
type span struct{ from, to int32 }

func (s span) size() int { return int(s.to - s.from) }

func (x *Index) below(dir string) span {
	if dir == "" {
		return span{0, int32(len(x.keys))}
	}
	return span{int32(sort.SearchStrings(x.keys, dir+"/")), int32(sort.SearchStrings(x.keys, dir+"0"))} // '0' follows '/'
}

// fewPaths is how many are quicker to try than to narrow down.
const fewPaths = 128

// candidates returns spans that hold all that a glob without braces can match.
func (x *Index) candidates(alternative string) []span {
	base := scope.Base(alternative)
	within := x.below(base)
	var spans []span
	for i := sort.SearchStrings(x.keys, base); i < len(x.keys) && x.keys[i] == base; i++ {
		spans = append(spans, span{int32(i), int32(i + 1)})
	}
	rest := strings.TrimPrefix(alternative, base)
	if within.size() > fewPaths && strings.Trim(rest, "/*") != "" {
		if narrow, ok := x.names().find(scope.Pieces(rest), within); ok {
			return append(spans, narrow...)
		}
	}
	if within.size() > 0 {
		spans = append(spans, within)
	}
	return spans
}
