package importer

import (
	"cmp"
	"slices"
	"strings"

	"stet/canon"
)

// A Tie joins a rule to the unit that it was imported from.
type Tie struct {
	Rule canon.Entry
	Unit int // among the file's units, or -1 if the file no longer has it
	// Reworded and Rescoped say that the file has changed in that way, and the rule has not followed.
	Reworded, Rescoped bool
	// Edited says that the rule's words were changed in the canon.
	Edited bool
}

// Follow finds what has become of each of rules that is a passage of the file.
func (f *File) Follow(rules []canon.Entry) (ties []Tie) {
	claimed := map[int]bool{}
	byWords := map[string][]int{}
	for i, u := range f.Units {
		words, _, _ := strings.Cut(u.digest, ".")
		byWords[words] = append(byWords[words], i)
	}
	for _, rule := range rules {
		if rule.Passage == "" || rule.Source != f.Name && !slices.Contains(f.Aliases, rule.Source) {
			continue
		}
		words, _, _ := strings.Cut(rule.Passage, ".")
		t := Tie{Rule: rule, Unit: -1, Edited: words != wordsDigest(rule)}
		// The same edit may have been made in both places.
		if same := slices.Concat(byWords[words], byWords[wordsDigest(rule)]); len(same) > 0 {
			t.Unit, claimed[same[0]] = same[0], true
		}
		ties = append(ties, t)
	}
	f.pairChanged(ties, claimed)

	for i, t := range ties {
		if t.Unit < 0 {
			continue
		}
		u := f.Units[t.Unit]
		_, imported, _ := strings.Cut(t.Rule.Passage, ".")
		differs := scopeDigest(t.Rule) == imported && scopeDigest(u.Entry()) != imported // a scope that the person chose stays
		// The paths that a unit names come and go without any change to it.
		ties[i].Rescoped = differs && (u.ScopedBy == ByFile || t.Reworded && u.ScopedBy == ByPath)
	}
	return ties
}

// pairChanged gives each rule whose words are gone the unit that is most like it, the likest pairs first.
func (f *File) pairChanged(ties []Tie, claimed map[int]bool) {
	type pair struct {
		tie, unit int
		likeness  float64
	}
	var pairs []pair
	titles := map[string]int{}
	for _, u := range f.Units {
		titles[u.Entry().Text]++
	}
	for i, t := range ties {
		for k := 0; t.Unit < 0 && k < len(f.Units); k++ {
			e := f.Units[k].Entry()
			like := likeness(t.Rule.Text+t.Rule.Body, e.Text+e.Body)
			if e.Text == t.Rule.Text {
				like = likeness(t.Rule.Body, e.Body)
			}
			if e.Text == t.Rule.Text && titles[e.Text] == 1 && f.Units[k].Above != e.Text {
				like++ // the same section, however much was rewritten
			}
			if like > 0.5 && f.Units[k].Unfit == "" {
				pairs = append(pairs, pair{i, k, like})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, p := range pairs {
		if t := &ties[p.tie]; t.Unit < 0 && !claimed[p.unit] {
			t.Unit, t.Reworded, claimed[p.unit] = p.unit, true, true
		}
	}
}

// likeness is the share of their runs of three characters that two texts have in common, from 0 to 1.
func likeness(a, b string) float64 {
	runs := func(text string) map[[3]rune]bool {
		all, chars := map[[3]rune]bool{}, []rune(strings.ToLower(strings.Join(strings.Fields(text), " ")))
		for i := 3; i <= len(chars); i++ {
			all[[3]rune(chars[i-3:i])] = true
		}
		return all
	}
	first, second, shared := runs(a), runs(b), 0
	for run := range first {
		if second[run] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(first)+len(second), 1))
}

// Holds reports whether a rule is a passage with the unit's words, or was when it was imported.
func (u Unit) Holds(rule canon.Entry) bool {
	words, _, _ := strings.Cut(u.digest, ".")
	return words != "" && strings.HasPrefix(rule.Passage, words+".")
}
