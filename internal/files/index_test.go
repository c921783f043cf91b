package files

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The index only saves work: it must agree with trying a scope on every path.
func TestIndexAgreesWithMatchingEveryPath(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	names := []string{"src", "src.go", "src-old", "Src", "api", "a", "main.go", "main_test.go", "[slug]", "x.ts", "é.md"}
	wild := []string{"**", "**", "*", "*.go", "*_test.*", "ma?n.go", "{src,api}", "*.{go,ts}", "[a-c]pi", "s**", "**.go", "*ai*", "nowhere"}
	join := func(from []string) string {
		parts := make([]string, 1+rng.IntN(4))
		for i := range parts {
			parts[i] = from[rng.IntN(len(from))]
		}
		return strings.Join(parts, "/")
	}
	for _, fold := range []bool{false, true} {
		var paths []string
		for range 5000 {
			paths = append(paths, join(names))
		}
		x, matched := NewIndex("/project", paths, fold), 0
		for range 1000 {
			globs := []string{join(slices.Concat(names, wild))}
			switch rng.IntN(6) {
			case 0:
				globs[0] += "/"
			case 1:
				globs = append(globs, join(wild))
			case 2:
				globs = append(globs, "!"+join(wild))
			}
			compiled := x.Compile(globs...)
			want := slices.DeleteFunc(slices.Clone(x.Paths()), func(path string) bool { return !compiled.Match(path) })
			if got := slices.Collect(x.Matches(globs...)); !slices.Equal(got, want) {
				t.Fatalf("%q, fold %v: got %d paths, want %d", globs, fold, len(got), len(want))
			}
			matched += min(len(want), 1)
		}
		if matched < 300 {
			t.Errorf("only %d scopes matched anything", matched)
		}
	}
}
