package sift

import "slices"

// IsHabit reports whether text says how the person likes work to be done, and
// so would help in a later task. A task, a complaint or a go-ahead does not.
func IsHabit(text string) bool {
	return slices.ContainsFunc(parse(text).sentences, func(s sentence) bool {
		r := read(s.words)
		limits := r.decrees || r.cues.has(negative|contrast|quality|habitual|taste|standing)
		switch {
		case r.cues.has(oneOff), holdsOff(s.words) && !r.decrees:
			return false
		case hasWord(s.words, "commit", "push", "force-push", "merge", "deploy", "release", "skip", "delete"):
			return limits // bare, it would read as leave to do so unasked
		case r.commands || r.requests || r.decrees:
			return limits || r.cues.has(process) || hasWord(s.words, "test") || hasWord(s.words, "explain") && hasWord(s.words, "why", "first")
		}
		return r.cues.has(quality|taste|standing) && !r.cues.has(symptom)
	})
}

// holdsOff spots "don't change anything" and its kin, which people repeat
// often and mean for one turn.
func holdsOff(words []word) bool {
	g := gistOf(words)
	for s, wanted := range g {
		if !wanted && (oneOf(s, "anyth", "chang", "edit", "implement") || len(g) <= 2 && !hasWord(words, "commits") && oneOf(s, "cod", "commit", "push", "fix")) {
			return true
		}
	}
	return false
}
