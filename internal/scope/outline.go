package scope

import (
	"maps"
	"slices"
	"strings"
)

// Past these, an outline grows coarser instead of longer.
const (
	maxPlaces  = 32
	maxEndings = 16
)

// A Place is the paths at or below Base that have one of the Endings.
type Place struct {
	Base    string
	Endings []string // "" is the ending of every path
}

// Outline returns places that hold all that the scopes cover, and perhaps more.
// They can be stored, and matched without compiling anything.
func Outline(scopes []*Scope) []Place {
	endings := map[string][]string{}
	add := func(base, ending string) {
		switch had := endings[base]; {
		case slices.Contains(had, "") || slices.Contains(had, ending):
		case ending == "" || len(had) == maxEndings:
			endings[base] = []string{""}
		default:
			endings[base] = append(had, ending)
		}
	}
	for _, s := range scopes {
		if !s.narrowed {
			add("", "")
		}
		for _, p := range s.include {
			add(p.base, p.ending)
		}
	}
	// A base is never widened beyond another: a walk follows only the links that a base names.
	if len(endings) > maxPlaces {
		for _, base := range slices.Sorted(maps.Keys(endings)) {
			for outer := base; outer != "" && endings[base] != nil; {
				outer = outer[:max(0, strings.LastIndexByte(outer, '/'))]
				if endings[outer] != nil {
					for _, ending := range endings[base] {
						add(outer, ending)
					}
					delete(endings, base)
				}
			}
		}
	}
	var places []Place
	for _, base := range slices.Sorted(maps.Keys(endings)) {
		places = append(places, Place{base, endings[base]})
	}
	return places
}

// Scope returns the scope that covers the place; fold is as it was for the outline's scopes.
func (p Place) Scope(fold bool) *Scope {
	return &Scope{include: []pattern{{base: p.Base, anyOf: p.Endings}}, narrowed: true, fold: fold}
}
