package scope

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func isOutlined(places []Place, path string, fold bool) bool {
	return slices.ContainsFunc(places, func(p Place) bool { return p.Scope(fold).Match(path) })
}

func TestOutlineOfFewScopesIsClose(t *testing.T) {
	s, _ := Compile("/project", []string{"**/*.{go,ts}", "docs", "src/*/Makefile"}, false)
	places := Outline([]*Scope{s})
	if want := []Place{{"", []string{".go", ".ts"}}, {"docs", []string{""}}, {"src", []string{"Makefile"}}}; !reflect.DeepEqual(places, want) {
		t.Errorf("got %q, want %q", places, want)
	}
	if isOutlined(places, "src/logo.png", false) {
		t.Error("the outline holds a file of another kind")
	}
}

func TestOutlineHoldsAllThatIsCovered(t *testing.T) {
	forms := []string{"D#/d#/*.E#", "D#/**/f#.E#", "D#/d#/**", "D#/d#/", "D#/d#/f?.E#", "D#/*/", "**/d#/*.E#", "**/*#.E#"}
	covered := 0
	for seed := range uint64(32) {
		random, fold := rand.New(rand.NewPCG(seed, 0)), seed%3 == 0
		fill := func(form string) string {
			for strings.Contains(form, "#") {
				form = strings.Replace(form, "#", strconv.Itoa(random.IntN(6)), 1)
			}
			return form
		}
		scopes := make([]*Scope, 1+random.IntN(200))
		for i := range scopes {
			scopes[i], _ = Compile("/project", []string{fill(forms[random.IntN(1+int(seed)%len(forms))])}, fold)
		}
		places := Outline(scopes)
		for range 100 {
			path := fill("D#/d#/f#.E#")
			if !slices.ContainsFunc(scopes, func(s *Scope) bool { return s.Match(path) }) {
				continue
			}
			if covered++; !isOutlined(places, path, fold) {
				t.Fatalf("seed %d: %q leaves out %s", seed, places, path)
			}
		}
	}
	if covered == 0 {
		t.Fatal("no path was covered")
	}
}
