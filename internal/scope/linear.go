package scope

import (
	"regexp"
	"strings"
	"sync"
)

// The library backtracks, at a cost of the path's length to the power of the
// wildcards. It is faster for usual globs and paths. Beyond these limits, a regexp is used.
const (
	maxBacktrackedWildcards = 3
	maxBacktrackedPath      = 128
)

func (p pattern) matchGlob(path string) bool {
	if p.wildcards > maxBacktrackedWildcards || p.wildcards > 1 && len(path) > maxBacktrackedPath {
		return p.linear()(path)
	}
	return p.glob.Match(path)
}

// linearMatcher matches a glob in the library's syntax without backtracking.
// It compiles on first use.
func linearMatcher(g string) func() func(string) bool {
	return sync.OnceValue(func() func(string) bool {
		re, err := regexp.Compile(toRegexp(g))
		if err != nil {
			return func(string) bool { return false }
		}
		return re.MatchString
	})
}

func toRegexp(g string) string {
	var b strings.Builder
	b.WriteString(`(?s)^`)
	for i, inClass := 0, false; i < len(g); i++ {
		switch c := g[i]; {
		case c == '\\' && i+1 < len(g):
			i++
			if g[i] == '-' {
				b.WriteByte('\\')
			}
			b.WriteString(regexp.QuoteMeta(g[i : i+1]))
		case c == '[' || c == ']':
			b.WriteByte(c)
			inClass = c == '['
			if inClass && strings.HasPrefix(g[i:], "[!") {
				b.WriteByte('^')
				i++
			}
		case inClass:
			b.WriteByte(c)
		case strings.HasPrefix(g[i:], "**/") && (i == 0 || g[i-1] == '/'):
			b.WriteString(`(?:.*/)?`)
			i += 2
		case strings.HasPrefix(g[i:], "**"):
			b.WriteString(`.*`)
			i++
		case c == '*':
			b.WriteString(`[^/]*`)
		case c == '?':
			b.WriteString(`[^/]`)
		default:
			b.WriteString(regexp.QuoteMeta(g[i : i+1]))
		}
	}
	return b.String() + "$"
}
