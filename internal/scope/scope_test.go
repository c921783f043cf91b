package scope

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "stet/internal/testing/seeded"
)

func TestMatch(t *testing.T) {
	for _, tt := range []struct{ globs, hits, misses string }{
		{"src", "src src/a.go src/x/y.go", "srcs/a.go a/src"},
		{"src/", "src/a.go src/x/y.go", "srcs/a.go"},
		{"./src/a.go", "src/a.go", "src/a.gox"},
		{`src\web\**`, "src/web/a.ts src/web/x/.env", "src/a.ts"},
		{"/src/**", "src/a.go", "x/src/a.go"},
		{"/project/src/**", "src/a.go", "project/src/a.go"},
		{".", "a a/b", ""},
		{"*.ts", "a.ts .a.ts", "x/a.ts a.tsx"},
		{"**/*.md", "a.md docs/new.md", "a.mdx"},
		{"a/**/b", "a/b a/x/y/b", "a/xb"},
		{"*.{a, b}", "x.a x.b", "x.c"},
		{"{src,lib/{x,y}}", "src/a lib/x/a lib/y", "lib/z"},
		{"packages/*/", "packages/a/b.ts", "packages/readme"},
		{"app/[slug]/page.tsx", "app/[slug]/page.tsx", "app/s/page.tsx"},
		{"app/[user-id]/**", "app/[user-id]/a.tsx", "app/u/a.tsx"},
		{"app/[[...path]]/*.tsx", "app/[[...path]]/a.tsx", "app/p/a.tsx"},
		{"pages/**/[id].tsx", "pages/x/[id].tsx", "pages/x/i.tsx"},
		{"{{name}}/*.py", "{{name}}/a.py", "name/a.py"},
		{"*.[ch]", "a.c a.h", "a.o"},
		{"[Mm]akefile", "Makefile makefile", "akefile"},
		{"v[a-cX-Z0-9]", "vb vY v7", "vd v-"},
		{"a[^x]b,c[!x]d", "ayb cyd", "axb a/b cxd"},
		{"größe/?.go", "größe/é.go", "größe/ab.go"},
		{"src/**,!**/*_test.go,!src/gen", "src/a.go", "src/a_test.go src/gen/a.go b.go"},
		{"!vendor", "a.go", "vendor/a.go"},
		{"SRC/**", "SRC/a", "src/a"},
	} {
		s, err := Compile(filepath.FromSlash("/project"), Split(tt.globs), false)
		if err != nil {
			t.Errorf("%s: %v", tt.globs, err)
		}
		for want, paths := range map[bool]string{true: tt.hits, false: tt.misses} {
			for _, p := range strings.Fields(paths) {
				if s.Match(p) != want {
					t.Errorf("%s on %s: got %v", tt.globs, p, !want)
				}
			}
		}
	}
}

func TestFoldIgnoresCase(t *testing.T) {
	if s, _ := Compile("/", []string{"SRC/*.Go"}, true); !s.Match("src/A.gO") {
		t.Error("case mattered")
	}
}

func TestBadGlobNeverWidensAScope(t *testing.T) {
	s, err := Compile("/", []string{"src/{a,b"}, false)
	if !errors.Is(err, errInvalid) || s.Match("x") {
		t.Errorf("err %v, match %v", err, s.Match("x"))
	}
}

func TestSpecificity(t *testing.T) {
	last := -1
	for _, g := range []string{"**", "**/*.go", "src", "src/api/**", "src/api/*.go", "src/api/a.go"} {
		s, _ := Compile("/", []string{g}, false)
		got := s.Specificity("src/api/a.go")
		if got <= last {
			t.Errorf("%s ranks %d, not above %d", g, got, last)
		}
		last = got
	}
}

func TestNormalize(t *testing.T) {
	root := t.TempDir()
	got, err := Normalize(root, []string{`./a, b\c/`, "*.{x,y},a", filepath.Join(root, "d", "**"), "!./e", "x/../f"})
	if want := []string{"a", "b/c/", "*.{x,y}", "d/**", "!e", "f"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, bad := range []string{
		"", " , ", "!", "../x", "{a,../b}", "~/x", "C:/x", filepath.Dir(root), "a{b", "a[b", "a[]", "x[z-a]", "a`b", "a\x1bb",
		strings.Repeat("*a", 9), strings.Repeat("{a,b}", 7), strings.Repeat("a", 1001),
	} {
		if _, err := Normalize(root, []string{bad}); !errors.Is(err, errInvalid) {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

func isFound(s *Scope, path string) bool {
	q := NewQuery(path, s.fold)
	for key, hint := range s.Keys() {
		if slices.Contains(q.Keys, key) && q.Accepts([]byte(hint)) {
			return true
		}
	}
	return false
}

// A query may find too many scopes, but never too few.
func TestQueryFindsEveryMatch(t *testing.T) {
	pieces := strings.Fields(`a b A é É .go . .. / / / \ * ** ? [ab] [id] [ ] {a,b} { } , {,.} ! /p/`)
	names := strings.Fields(`a b A ab é É a.go .go .a [id] * p`)
	rapid.Check(t, func(t *rapid.T) {
		g := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "glob"), "")
		fold := rapid.Bool().Draw(t, "fold")
		s, _ := Compile("/p", []string{g}, fold)
		for _, dir := range append([]string{""}, names...) {
			for _, name := range names {
				p := strings.TrimPrefix(dir+"/"+name, "/")
				if s.Match(p) && !isFound(s, p) {
					t.Fatalf("%q matches %q", g, p)
				}
			}
		}
	})
}
