package sift

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"stet/internal/lint"
)

// A firmness is how surely a sentence was meant to outlast its task.
type firmness int

const (
	noRule     firmness = iota
	ifRepeated          // reads as a rule, but could be for one task
	plain
)

type tidying struct{ lead, tail, aside, likes *regexp.Regexp }

var tidier = sync.OnceValue(func() tidying {
	const onward = `from now on|from here on|going forward|moving forward|in (the )?future|next time|in general|as a (general )?rule`
	return tidying{
		lead: regexp.MustCompile(`(?i)^((no|nope|now|wait|note|remember|important|again)\s*[,:;!–—-]+\s*|` +
			`(ok|okay|yes|yeah|and|but|also|so|oh|hey|btw|please|pls|just|actually|well|hmm|ah|thanks|` + onward +
			`|(remember|don['’]?t forget|be sure|make sure|i told you|i (want|need) you|you (need|have)) to|remember that|make sure you` +
			`|in this (repo|repository|project|codebase)|(that['’]?s|that is|this is) (wrong|not right)|i said|let['’]?s)[\s,:;!–—-]+)`),
		tail:  regexp.MustCompile(`(?i)([\s,]+(please|pls|thanks|thank you|though|btw|` + onward + `))*[\s.!,:;]*$`),
		aside: regexp.MustCompile(`(?i)(,|;| [–—-]+| because| since)\s+(it['’]?s|it is|that['’]s|that is|they['’]re|they are) `),
		likes: regexp.MustCompile(`(?i)^(?:(?:you|we) (?:should|must) (always|never)|i (?:always |generally |usually )?(prefer)|no (don['’]?t|never|always)|you (?:should|must)) `),
	}
})

// tidy words a sentence as a rule, by dropping words and never by adding any.
func tidy(s sentence) (string, firmness) {
	if s.question || len(s.words) > 40 || strings.HasSuffix(s.text, ":") || strings.HasSuffix(s.text, "...") {
		return "", noRule
	}
	said := read(s.words)
	if said.cues.has(oneOff|hedge) || !said.decrees && !said.cues.has(standing|habitual|taste|negative|convention|contrast|deontic) {
		return "", noRule
	}
	re, text := tidier(), s.text
	for lead := re.lead.FindString(text); lead != ""; lead = re.lead.FindString(text) {
		text = text[len(lead):]
	}
	// "We should always retry" is as often said of the program as of the work.
	ofProgram := strings.HasPrefix(strings.ToLower(text), "we ") && !said.cues.has(process|standing)
	text = strings.TrimSpace(re.likes.ReplaceAllString(text, "$1$2$3 "))
	if at := re.aside.FindStringIndex(text); at != nil && !qualifies(text[at[1]:]) {
		text = text[:at[0]]
	}
	text = re.tail.ReplaceAllString(text, "")

	var sp speech
	sp.addLine(text)
	if len(sp.sentences) != 1 || !standsAlone(sp.sentences[0]) {
		return "", noRule
	}
	words := sp.sentences[0].words
	firm := firmnessOf(words, said, ofProgram)
	if first, size := utf8.DecodeRuneInString(text); !words[0].name {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if firm == noRule || lint.WeakRule(text) != "" {
		return "", noRule
	}
	return text, firm
}

// qualifies reports whether text may narrow what came before it.
func qualifies(text string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(text)), func(w string) bool {
		return oneOf(strings.Trim(w, ",.("), "unless", "except", "but", "only", "if", "until")
	})
}

// standsAlone reports whether s can be understood outside its conversation.
func standsAlone(s sentence) bool {
	if len(s.words) < 3 || len(s.words) > 30 || strings.Count(s.text, "(") != strings.Count(s.text, ")") ||
		strings.Count(s.text, "`")%2 == 1 || strings.Contains(s.text, "[") || strings.Contains(s.text, "://") {
		return false
	}
	for i, w := range s.words {
		before, after := wordAt(s.words, i-1), wordAt(s.words, i+1)
		switch {
		case w.name:
		case w.text == "this" && oneOf(after, "repo", "repository", "project", "codebase"):
		case w.text == "that" && isPlural(before) && after != "":
		case w.is(pointing), oneOf(w.text, "above", "below", "former", "latter", "same", "ones", "again", "now", "mind", "ill", "im", "ive"):
			return false
		case w.text == "one" && (after == "" || oneOf(wordAt(s.words, i-2), "the", "a")):
			return false
		}
	}
	return len(gistOf(s.words)) > 0
}

// firmnessOf judges tidied words; said is the reading of the whole sentence.
func firmnessOf(words []word, said reading, ofProgram bool) firmness {
	r := read(words)
	first, second := words[0].text, words[1].text
	imperative := words[0].is(verb) || forbids(words)
	// "The" marks a thing at hand rather than a kind.
	general := !slices.ContainsFunc(words, func(w word) bool { return w.text == "the" })
	ofWork := r.cues.has(process)
	switch {
	case r.cues.has(symptom):
		return noRule
	case !r.decrees && !r.cues.has(habitual) && holdsOff(words):
		return noRule
	case oneOf(first, "always", "never") || first == "dont" && second == "ever":
		if describes(second) {
			return noRule
		}
		// "Always show the banner" may specify a feature.
		if ofProgram || !ofWork && !general && !r.cues.has(habitual) && !said.cues.has(standing) && second != "use" {
			return ifRepeated
		}
		return plain
	case imperative && said.cues.has(standing):
		// "Remember to bump the version" may be for today.
		if !said.cues.has(record) || r.cues.has(habitual) {
			return plain
		}
		return ifRepeated
	case imperative && general && r.cues.has(negative|contrast) && statesCustom(words):
		return plain
	case oneOf(first, "in", "under") && words[1].name && len(words) > 3 && words[2].opens && r.decrees && general:
		return plain
	case first == "prefer" && second != "to" && second != "the" && r.generic > 0:
		return plain
	case first == "we" && (oneOf(second, "always", "never", "dont") && words[2].text == "use" || second == "prefer" ||
		second == "use" && r.cues.has(contrast) || oneOf(second, "always", "never") && ofWork && words[2].is(verb)):
		if general {
			return plain
		}
		return ifRepeated
	case (first == "whenever" || first == "when" && (second == "you" || strings.HasSuffix(second, "ing"))) && r.commands:
		if r.decrees || said.cues.has(standing) || first == "whenever" && second == "you" || general && ofWork && r.generic > 0 {
			return plain
		}
		return ifRepeated
	case r.decrees && r.cues.has(deontic) && (words[0].is(process) || first == "error" && second == "messages"):
		return plain
	case imperative && (r.cues.has(habitual) || general && r.cues.has(negative|contrast)):
		return ifRepeated
	}
	return noRule
}

// holdsOff spots "don't change anything" and its kin, which people repeat
// often and mean for one turn.
func holdsOff(words []word) bool {
	g := gistOf(words)
	for s, wanted := range g {
		if !wanted && (oneOf(s, "anyth", "chang", "edit", "implement") || len(g) <= 2 && oneOf(s, "cod", "commit", "push", "fix")) {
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
		if w.text == "we" && next == "use" && w.opens || w.text == "this" && oneOf(next, "repo", "repository", "project", "codebase") {
			return true
		}
	}
	return false
}
