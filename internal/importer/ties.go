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

// Follow returns a tie for each of rules that was imported from the file.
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

// pairChanged ties each rule whose words are no longer in the file to the most similar free unit, best
// matches first.
func (f *File) pairChanged(ties []Tie, claimed map[int]bool) {
	if !slices.ContainsFunc(ties, func(t Tie) bool { return t.Unit < 0 }) {
		return
	}
	titles, free := map[string]int{}, map[int]wording{}
	for k, u := range f.Units {
		e := u.Entry()
		titles[e.Text]++
		if !claimed[k] && u.Unfit == "" {
			free[k] = wordingOf(e)
		}
	}
	type pair struct {
		tie, unit int
		likeness  float64
	}
	var pairs []pair
	for i, t := range ties {
		if t.Unit >= 0 {
			continue
		}
		was := wordingOf(t.Rule)
		for k, now := range free {
			like := was.likeness(now)
			if was.title == now.title && titles[now.title] == 1 && f.Units[k].Above != now.title {
				like++ // the same section, however much was rewritten
			}
			if like > 0.5 {
				pairs = append(pairs, pair{i, k, like})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(cmp.Compare(b.likeness, a.likeness), a.tie-b.tie, a.unit-b.unit) })
	for _, p := range pairs {
		if t := &ties[p.tie]; t.Unit < 0 && !claimed[p.unit] {
			t.Unit = p.unit
			t.Reworded = true
			claimed[p.unit] = true
		}
	}
}

// A wording is a rule's text, prepared for comparing with many others.
type wording struct {
	title       string
	whole, body []uint64 // see trigrams
}

func wordingOf(e canon.Entry) wording {
	return wording{e.Text, trigrams(e.Text + e.Body), trigrams(e.Body)}
}

// trigrams returns a text's runs of three characters, each packed in a number, sorted and without repeats.
func trigrams(text string) (all []uint64) {
	const bits = 21 // of a character
	chars := []rune(strings.ToLower(strings.Join(strings.Fields(text), " ")))
	for i := 2; i < len(chars); i++ {
		all = append(all, uint64(chars[i-2])<<(2*bits)|uint64(chars[i-1])<<bits|uint64(chars[i]))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// likeness is the share of trigrams that two wordings have in common, from 0 to 1. A title that both have does not count.
func (w wording) likeness(other wording) float64 {
	a, b := w.whole, other.whole
	if w.title == other.title {
		a, b = w.body, other.body
	}
	total, shared := max(len(a)+len(b), 1), 0
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a = a[1:]
			b = b[1:]
			shared++
		}
	}
	return 2 * float64(shared) / float64(total)
}

// Holds reports whether a rule is a passage with the unit's words, or was when it was imported.
func (u Unit) Holds(rule canon.Entry) bool {
	words, _, _ := strings.Cut(u.digest, ".")
	return words != "" && strings.HasPrefix(rule.Passage, words+".")
}
