// Package scope decides which paths a list of globs covers.
//
// [Normalize] cleans what a person typed, and [Compile] matches what was
// stored. Paths are relative to the project root and use forward slashes.
package scope

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gobwas/glob"
)

// errInvalid marks a glob that cannot be used.
var errInvalid = errors.New("bad glob")

func invalid(g, why string) error { return fmt.Errorf("%w %q: %s", errInvalid, g, why) }

// A Scope is a compiled list of globs. With no globs it covers every path.
type Scope struct {
	include, exclude []pattern
	narrowed         bool // some glob, usable or not, names what to include
	fold             bool
}

// A pattern is one glob with its braces expanded.
type pattern struct {
	text    string        // without brace lists
	literal string        // covers itself and all below it
	glob    *glob.Pattern // nil for a plain path
	base    string        // the longest fixed path at or above all that it covers
	ending  string        // a suffix of every path that it covers
	anyOf   []string      // a [Place] has these endings, and neither literal nor glob
	weight  int           // higher for a more specific glob

	wildcards int
	linear    func() func(string) bool // see matchGlob
}

// Compile builds the scope of globs in the project at root; fold ignores case.
// A bad glob is reported and matches nothing, and the others still work.
func Compile(root string, globs []string, fold bool) (*Scope, error) {
	s := &Scope{fold: fold}
	var errs []error
	for _, g := range globs {
		body, negated := strings.CutPrefix(strings.TrimSpace(g), "!")
		patterns, why := compile(clean(root, body), fold)
		if why != "" {
			errs = append(errs, invalid(g, why))
		}
		if negated {
			s.exclude = append(s.exclude, patterns...)
		} else {
			s.include = append(s.include, patterns...)
			s.narrowed = true
		}
	}
	return s, errors.Join(errs...)
}

// Match reports whether the scope covers path.
func (s *Scope) Match(path string) bool { return s.Specificity(path) >= 0 }

// Specificity ranks how closely the scope fits path: the file's own name beats
// its directory, which beats a parent. It is negative if path is not covered.
func (s *Scope) Specificity(path string) int {
	path = s.Key(path)
	best := 0
	if s.narrowed {
		best = -1
	}
	for _, p := range s.include {
		if p.literal == path {
			best = exactWeight
		} else if p.weight > best && p.match(path) {
			best = p.weight
		}
	}
	for _, p := range s.exclude {
		if best >= 0 && p.match(path) {
			return -1
		}
	}
	return best
}

// Bases returns the paths from which to walk to find every file that the scope
// covers, each in all its [Spellings]. The project's root is "".
func (s *Scope) Bases() []string {
	if !s.narrowed {
		return []string{""}
	}
	bases := make([]string, 0, len(s.include))
	for _, p := range s.include {
		bases = append(bases, Spellings(p.base)...)
	}
	return bases
}

// Within reports whether some glob of the scope names a place at or below dir.
func (s *Scope) Within(dir string) bool {
	dir = s.Key(dir)
	return slices.ContainsFunc(s.Bases(), func(base string) bool { return Under(base, dir) })
}

const exactWeight = 1 << 30

func (p pattern) match(path string) bool {
	if p.anyOf != nil {
		return Under(path, p.base) && slices.ContainsFunc(p.anyOf, func(ending string) bool { return strings.HasSuffix(path, ending) })
	}
	return p.literal != "" && Under(path, p.literal) || p.glob != nil && p.matchGlob(path)
}

// Under reports whether path is dir or lies below it. Every path is below "".
func Under(path, dir string) bool {
	return dir == "" || strings.HasPrefix(path, dir) && (len(path) == len(dir) || path[len(dir)] == '/')
}
