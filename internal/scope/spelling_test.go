package scope

import (
	"slices"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func TestEitherSpellingMatches(t *testing.T) {
	forms := []norm.Form{norm.NFC, norm.NFD}
	for _, c := range []struct{ glob, hit, miss string }{
		{"café/**", "café/menu.md", "cafe/menu.md"},
		{"**/résumé.*", "a/résumé.pdf", "a/resume.pdf"},
		{"caf?.md", "café.md", "cafés.md"},
		{"x[éè].md", "xè.md", "xe.md"},
		{"{한글,ガイド}/*.md", "ガイド/a.md", "カイト/a.md"},
		{"*.한", "a.한", "a.하"},
	} {
		for _, fold := range []bool{false, true} {
			for _, ofGlob := range forms {
				s, err := Compile("/p", []string{ofGlob.String(c.glob)}, fold)
				if err != nil {
					t.Fatal(err)
				}
				for _, ofPath := range forms {
					hit, miss := ofPath.String(c.hit), ofPath.String(c.miss)
					if !s.Match(hit) || s.Match(miss) {
						t.Errorf("%+q matches %+q: %t, and %+q: %t", ofGlob.String(c.glob), hit, s.Match(hit), miss, s.Match(miss))
					}
					query, found := NewQuery(hit, fold), false
					for key, hint := range s.Keys() {
						found = found || slices.Contains(query.Keys, key) && query.Accepts([]byte(hint))
					}
					if !found {
						t.Errorf("an index would not find %+q from %+q", ofGlob.String(c.glob), hit)
					}
				}
			}
		}
	}
}

func TestKeyOfASCIIAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Key("web/basket.html", true) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}
