package scope

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// The keys and the outline never contradict the matcher, the linear matcher agrees with
// the library, and a stored glob is stored the same again.
func FuzzGlob(f *testing.F) {
	for _, g := range []string{"src/**/*.{go,md}", `.\src\`, "app/[slug]/p?ge.tsx", "!**/*_test.go", "[!a-z]*", "{a,{b,c/}}d", "/project/src, É", "/ 0", "./!a"} {
		f.Add(g, "src/a/b.go", false)
	}
	f.Fuzz(func(t *testing.T, g, path string, fold bool) {
		const root = "/project"
		if !utf8.ValidString(g) || !fs.ValidPath(path) || path == "." || len(path) > 40 {
			return
		}
		if stored, err := Normalize(root, []string{g}); err == nil {
			if again, err := Normalize(root, stored); err != nil || !slices.Equal(again, stored) {
				t.Fatalf("%q is stored as %q, and then as %q (%v)", g, stored, again, err)
			}
		}
		if strings.TrimSpace(g) != g {
			return
		}
		s, _ := Compile(root, []string{g}, fold)
		if s.Match(path) && !isFound(s, path) {
			t.Fatalf("%q covers %q, but its keys say not", g, path)
		}
		if s.Match(path) && !isOutlined(Outline([]*Scope{s}), path, fold) {
			t.Fatalf("%q covers %q, but its outline says not", g, path)
		}
		for _, p := range slices.Concat(s.include, s.exclude) {
			if p.glob != nil && len(path) <= 20 && p.linear()(path) != p.glob.Match(path) {
				t.Fatalf("the two matchers of %q disagree on %q", g, path)
			}
		}
		if !fold && s.Match(path) && !slices.ContainsFunc(s.Bases(), func(base string) bool { return Under(path, base) }) {
			t.Fatalf("%q covers %q, which is not below %q", g, path, s.Bases())
		}
	})
}
