package sift

import (
	"slices"
	"strings"
)

// signals are what the wording of one sentence shows.
type signals struct {
	cues          cue
	imperative    bool // a clause opens with an instruction
	requests      bool // "can you", which asks for work and not for an answer
	alwaysOrNever bool // "always" or "never" governs an instruction, not a description
	generic       int  // plurals that stand for a whole kind
	specific      int  // names and pointers
}

func signalsOf(words []word) signals {
	var r signals
	opening := true
	for i, w := range words {
		c := cuesAt(words[i:])
		if w.text == "for" && namesProject(wordAt(words, i+2)) {
			c &^= oneOff
		}
		r.cues |= c
		before, after := wordAt(words, i-1), wordAt(words, i+1)
		opening = opening || w.opens || before == "and" || before == "but" || before == "lets" || before == "please"
		if opening {
			r.requests = r.requests || oneOf(w.text, "can", "could", "would") && oneOf(after, "you", "we")
			if forbids(words[i:]) {
				r.cues |= negative
				r.imperative = true
			}
			r.imperative = r.imperative || c.has(verb)
		}
		if c.has(absolute) && !describes(after) && (opening || oneOf(before, "we", "you", "should", "must", "to", "dont") || oneOf(after, "should", "must")) {
			r.alwaysOrNever = true
		}
		r.alwaysOrNever = r.alwaysOrNever || w.text == "never" && w.opens && hasWord(words[:i], "always")
		if oneOf(w.text, "when", "before", "after", "while") && strings.HasSuffix(after, "ing") {
			r.cues |= habitual
		}
		if w.text == "not" && (w.opens || oneOf(wordAt(words, i-2), "use", "prefer")) {
			r.cues |= contrast
		}
		switch {
		case w.name && !c.has(memory) || c.has(pointing):
			r.specific++
		case c == 0 || c.has(process):
			if isPlural(w.text) && !oneOf(before, "the", "these", "those", "it", "this", "that", "which") {
				r.generic++
			}
		}
		opening = opening && c.has(filler)
	}
	return r
}

// forbids reports whether words begin with a negated imperative.
func forbids(words []word) bool {
	next := wordAt(words, 1)
	switch words[0].text {
	case "dont":
		return !oneOf(next, "know", "think", "see", "worry", "forget", "understand", "")
	case "never":
		return !describes(next)
	case "avoid":
		return true
	case "do", "lets":
		return next == "not"
	case "stop", "quit":
		return strings.HasSuffix(next, "ing")
	case "no":
		// "No emojis" forbids, and "no rows are shown" reports.
		return len(words) > 1 && !words[1].opens && (next == "more" || next == "need" || isPlural(next) || words[len(words)-1].text == "ever") &&
			!slices.ContainsFunc(words, func(w word) bool { return oneOf(w.text, "is", "are", "was", "were", "found") })
	}
	return false
}

// describes reports whether the word after "always" or "never" makes a report
// of it, as in "always returns nil" and "never heard of Zig".
func describes(next string) bool {
	return isPlural(next) || strings.HasSuffix(next, "ed") && !oneOf(next, "embed", "seed", "exceed", "proceed", "feed") || strings.HasSuffix(next, "ing") ||
		oneOf(next, "", "mind", "seen", "heard", "got", "had", "been", "saw", "thought", "knew", "said", "works", "the", "a", "null", "nil", "true", "false", "empty",
			"understood", "took", "made", "did", "went", "ran", "wrote", "felt", "found", "meant", "kept", "lost", "forgot", "gave", "came", "told", "built", "broke", "was", "has",
			"done", "gotten", "written", "known", "forget", "wonder", "struggle", "seem", "feel", "understand", "happen", "so", "too")
}

func namesProject(s string) bool { return oneOf(s, "repo", "repository", "project", "codebase") }

func isPlural(s string) bool {
	n := len(s)
	return oneOf(s, "emojis", "apis", "uris") || n > 3 && s[n-1] == 's' && !strings.ContainsRune("sui", rune(s[n-2])) && !oneOf(s, "does", "lets", "thats", "whats", "theres", "looks", "works", "needs")
}
