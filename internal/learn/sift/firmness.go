package sift

import (
	"slices"
	"strings"
)

// A firmness is how surely a sentence was meant to outlast its task.
type firmness int

const (
	noRule     firmness = iota
	ifRepeated          // reads as a rule, but could be for one task
	plain
)

func firmIf(sure bool) firmness {
	if sure {
		return plain
	}
	return ifRepeated
}

func hasWord(words []word, list ...string) bool {
	return slices.ContainsFunc(words, func(w word) bool { return oneOf(w.text, list...) })
}

// firmnessOf judges tidied words; said is the reading of the whole sentence.
func firmnessOf(words []word, said reading, ofProgram bool) firmness {
	r := read(words)
	first, second := words[0].text, words[1].text
	declared := said.cues.has(standing)
	switch {
	case r.cues.has(symptom) && !words[0].is(absolute) && !declared,
		!r.decrees && !r.cues.has(habitual) && holdsOff(words):
		return noRule
	case oneOf(first, "always", "never"):
		if befalls(words[1:]) {
			return noRule
		}
		// "Always show the banner" may specify a feature.
		return firmIf(!ofProgram && (declared || r.cues.has(process) || !hasWord(words, "the") || !behaves(second)))
	case oneOf(first, "whenever", "when", "each", "every") && oneOf("you", second, wordAt(words, 2)) || oneOf(first, "when", "whenever") && strings.HasSuffix(second, "ing"):
		if !slices.ContainsFunc(words[2:], func(w word) bool { return w.opens }) && !r.commands {
			return noRule
		}
		return firmIf(r.decrees || declared || first != "when" || !hasWord(words, "the") && r.cues.has(process) && r.generic > 0)
	case words[0].is(verb) || forbids(words) || first == "no" && declared && !words[1].opens:
		return ofInstruction(words, r, said)
	}
	return ofStatement(words, r, said)
}

func ofInstruction(words []word, r, said reading) firmness {
	first, second := words[0].text, words[1].text
	// "The" marks a thing at hand rather than a kind.
	general := !hasWord(words, "the")
	chooses := r.cues.has(negative | contrast)
	switch {
	case said.cues.has(standing):
		// "Remember to bump the version" may be for today.
		return firmIf(!said.cues.has(record) || chooses || r.cues.has(habitual|taste))
	case (r.decrees || forbids(words) && hasWord(words, "ever")) && !behaves(first),
		chooses && general && (statesCustom(words) || said.cues.has(repeated)),
		forbids(words) && awaitsWord(words) && !hasWord(words[:min(len(words), 4)], "the", "my"),
		first == "use" && general && chooses && hasWord(words, "everywhere"),
		first == "stop" && r.generic > 0 && (general || hasWord(words, "code")) && !oneOf(wordAt(words, 2), "the", "all"),
		oneOf(first, "use", "match", "follow", "stick", "reuse") && r.specific == 0 && appealsToCustom(words),
		first == "prefer" && !oneOf(second, "to", "the") && (r.generic > 0 || hasWord(words, "over")):
		return plain
	case r.cues.has(habitual), general && chooses, words[len(words)-1].text == "first" && r.specific == 0:
		return ifRepeated
	}
	return noRule
}

// ofStatement judges a sentence that says how things are, or are to be.
func ofStatement(words []word, r, said reading) firmness {
	first, second, third := words[0].text, words[1].text, wordAt(words, 2)
	ofKind := !oneOf(first, "the", "i", "you")
	switch {
	case first == "we" && (words[1].is(absolute) || second == "dont"):
		if !words[2].is(verb) || behaves(third) {
			return noRule
		}
		return firmIf(second != "dont" || third == "use" && !hasWord(words, "the"))
	case first == "we" && (second == "prefer" || second == "use" && (r.cues.has(contrast|absolute) || said.cues.has(standing) ||
		said.cues.has(ourProject) && len(words) <= 6 && !r.commands)):
		return firmIf(!hasWord(words, "the"))
	case first == "i" && (words[1].is(absolute) && oneOf(third, "want", "use") || r.cues.has(taste) && hasWord(words, "ever")),
		first == "our" && oneOf(second, "convention", "rule", "policy", "style") && third == "is",
		said.cues.has(standing) && !said.cues.has(record) && r.cues.has(deontic),
		said.cues.has(standing|record) && r.cues.has(absolute) && ofKind,
		oneOf(first, "in", "under", "for") && slices.ContainsFunc(words[2:min(len(words), 6)], func(w word) bool { return w.opens && w.is(absolute) }),
		oneOf(first, "all", "every") && hasWord(words, "must"),
		ofKind && r.decrees && r.cues.has(deontic) && (words[0].is(process) || isPlural(first) || isPlural(second)),
		ofKind && hasWord(words, "always") && slices.ContainsFunc(words, func(w word) bool { return w.opens && w.text == "never" }):
		return plain
	}
	return noRule
}

// befalls reports whether the words after "always" or "never" tell what happens
// to the speaker, who left out the "I".
func befalls(words []word) bool {
	verb, next := words[0].text, wordAt(words, 1)
	switch verb {
	case "get", "receive":
		return !hasWord(words, "approval", "permission", "confirmation", "review", "sign-off")
	case "run", "end", "wind", "mix", "mess", "trip", "bump", "time":
		return oneOf(next, "out", "into", "up", "over")
	case "have", "need", "manage", "tend":
		return oneOf(next, "to", "trouble", "problems", "issues", "time")
	case "remember", "know":
		return oneOf(next, "how", "which", "what", "where", "why", "whether")
	case "see", "hit", "lose", "miss", "find", "confuse", "hate", "love", "like":
		return !words[0].opens && !hasWord(words, "you", "tests", "before")
	case "on", "in", "at", "gonna":
		return true
	case "really", "quite", "even", "actually":
		return len(words) == 1 || befalls(words[1:])
	}
	return describes(verb)
}

// awaitsWord spots "unless I ask" and "without asking", which leave a ban standing.
func awaitsWord(words []word) bool {
	at := slices.IndexFunc(words, func(w word) bool { return oneOf(w.text, "unless", "without") })
	return at > 0 && hasWord(words[at:], "ask", "asked", "asking", "say", "tell", "told", "request", "requested", "permission", "approval")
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

// statesCustom spots an appeal to how the project does things, as in "don't
// use npm, we use pnpm".
func statesCustom(words []word) bool {
	for i, w := range words {
		next := wordAt(words, i+1)
		if w.text == "we" && next == "use" && w.opens || w.text == "this" && namesProject(next) {
			return true
		}
	}
	return false
}

// behaves reports whether a verb more often says what the program is to do than how to write it.
func behaves(verb string) bool {
	return oneOf(verb, "show", "display", "hide", "open", "close", "redirect", "send", "retry", "render", "load", "select", "expand",
		"collapse", "scroll", "play", "focus", "refresh", "sort", "print", "enable", "disable", "allow", "block", "return", "start")
}

// appealsToCustom spots "our logger" and "the existing style", which outlast any task.
func appealsToCustom(words []word) bool {
	return words[1].text == "our" || slices.ContainsFunc(words, func(w word) bool { return w.text == "existing" }) &&
		oneOf(words[len(words)-1].text, "style", "convention", "conventions", "patterns", "naming")
}
