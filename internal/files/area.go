package files

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"stet/internal/scope"
)

// An Area is the files of a project that some scopes cover. It tries a name only
// on the scopes that start above it, so thousands of them cost little.
type Area struct {
	root   string
	fold   bool
	scopes []*scope.Scope
	byBase map[string][]int // indexes into scopes
	exact  []*scope.Scope
}

// NewArea returns an empty area in the project at root; fold ignores case.
func NewArea(root string, fold bool) *Area {
	return &Area{root: root, fold: fold, byBase: map[string][]int{}}
}

// Add widens the area, and returns the number by which [Area.Covering] knows the scope.
func (a *Area) Add(s *scope.Scope) int {
	for _, base := range outermost(s.Bases()) {
		a.byBase[base] = append(a.byBase[base], len(a.scopes))
	}
	a.scopes = append(a.scopes, s)
	return len(a.scopes) - 1
}

// AddExact adds a scope in which any change matters. It reaches into an ignored
// place that it names, and its files are compared by content if they are few.
func (a *Area) AddExact(s *scope.Scope) {
	a.Add(s)
	a.exact = append(a.exact, s)
}

// Covering yields the number of each scope that covers a file.
func (a *Area) Covering(name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for base := range upwards(a.key(name)) {
			for _, i := range a.byBase[base] {
				if a.scopes[i].Match(name) && !yield(i) {
					return
				}
			}
		}
	}
}

func (a *Area) covers(name string) bool {
	for range a.Covering(name) {
		return true
	}
	return false
}

// reaches reports whether the area covers a file that [Walk] would not skip.
func (a *Area) reaches(name string) bool {
	for place := range upwards(a.key(name)) {
		if a.byBase[place] != nil {
			return a.covers(name)
		} else if isSkipped(place[strings.LastIndexByte(place, '/')+1:]) {
			break
		}
	}
	return false
}

// IsExact reports whether a scope given to [Area.AddExact] covers a file.
func (a *Area) IsExact(name string) bool {
	return slices.ContainsFunc(a.exact, func(s *scope.Scope) bool { return s.Match(name) })
}

func (a *Area) key(name string) string { return scope.Key(name, a.fold) }

func (a *Area) bases() []string { return outermost(slices.Collect(maps.Keys(a.byBase))) }
