package scope

import (
	"strings"
	"testing"
)

func TestInside(t *testing.T) {
	for scopes, want := range map[string]bool{
		"web/** <": true, "< **": true, "< web": false, "web/a/*.ts < web/**": true, "web/** < web": true, "web < web/**": true,
		"website < web": false, "web api < web": false, "web/a/b.ts < web/*": false, "web/old < web !web/old": false, "!web < api": false,
	} {
		inner, outer, _ := strings.Cut(scopes, "<")
		if got := Inside(strings.Fields(inner), strings.Fields(outer)); got != want {
			t.Errorf("%s: got %v", scopes, got)
		}
	}
}

func TestMayOverlap(t *testing.T) {
	for _, tt := range []struct {
		a, b string
		want bool
	}{
		{"src/**", "**/*.ts", true},
		{"src", "src/api/*.ts", true},
		{"src/a.ts", "*.ts", true},
		{"**/*.test.ts", "**/*.ts", true},
		{".github", "**/*.yml", true},
		{"**/Makefile", "Makefile", true},
		{"src/**", "docs/**", false},
		{"**/*.go", "**/*.ts", false},
		{"go.mod", "**/*.ts", false},
	} {
		a, b := []string{tt.a}, []string{tt.b}
		if got := MayOverlap(a, b); got != tt.want || MayOverlap(b, a) != got {
			t.Errorf("MayOverlap(%q, %q) = %v, or differs when swapped", tt.a, tt.b, got)
		}
	}
}
