package sift

import "slices"

// IsHabit reports whether text says how the person likes work to be done, and
// so would help in a later task. A task, a complaint or a go-ahead does not.
func IsHabit(text string) bool {
	return slices.ContainsFunc(parse(text).sentences, func(s sentence) bool {
		r := signalsOf(s.words)
		limits := r.alwaysOrNever || r.cues.has(negative|contrast|quality|habitual|liking|standing)
		switch {
		case r.cues.has(oneOff), asksToWait(s.words) && !r.alwaysOrNever:
			return false
		case hasWord(s.words, "commit", "push", "force-push", "merge", "deploy", "release", "skip", "delete"):
			return limits // with no limit, it would read as permission to do so unasked
		case r.imperative || r.requests || r.alwaysOrNever:
			return limits || r.cues.has(process) || hasWord(s.words, "test") || hasWord(s.words, "explain") && hasWord(s.words, "why", "first")
		}
		return r.cues.has(quality|liking|standing) && !r.cues.has(symptom)
	})
}

// asksToWait recognises "don't change anything" and the like, which people repeat often but mean for
// one turn.
func asksToWait(words []word) bool {
	g := wantsOf(words)
	for s, wanted := range g {
		if !wanted && (oneOf(s, "anyth", "chang", "edit", "implement") || len(g) <= 2 && !hasWord(words, "commits") && oneOf(s, "cod", "commit", "push", "fix")) {
			return true
		}
	}
	return false
}
