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
