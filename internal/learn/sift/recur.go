package sift

import (
	"slices"
	"strings"

	"stet/internal/learn/history"
)

// Recurs reports whether t gives the instruction in rule again. It needs most
// of the rule's own words, so it misses a paraphrase.
func Recurs(rule string, t history.Turn) bool { return NewMatcher(rule)(t) }

// NewMatcher is [Recurs] for many turns. The result is safe for concurrent use.
func NewMatcher(rule string) func(history.Turn) bool {
	line, _, _ := strings.Cut(strings.TrimSpace(rule), "\n")
	var parsed parsedTurn
	parsed.addLine(line)
	if len(parsed.sentences) == 0 {
		return func(history.Turn) bool { return false }
	}
	want := wantsOf(parsed.sentences[0].words)
	// "Use pnpm, not npm" is given again by either half.
	halves := map[bool]wants{true: {}, false: {}}
	for s, wanted := range want {
		halves[wanted][s] = wanted
	}
	isChoice := slices.ContainsFunc(parsed.sentences[0].words, func(w word) bool {
		return w.opens && (w.text == "not" || w.is(verb)) || oneOf(w.text, "instead", "rather", "over")
	}) && len(halves[true]) > 0 && len(halves[false]) > 0
	return func(t history.Turn) bool {
		if !mentions(t.Text, want) {
			return false
		}
		said := parse(t.Text)
		if said.headings > 1 {
			return false
		}
		for _, s := range said.sentences {
			r := signalsOf(s.words)
			insists := r.alwaysOrNever || r.cues.has(negative|standing|repeated|liking|contrast|objection|obligation) || objects(s.words)
			if s.question && !r.cues.has(repeated) || !insists && !r.imperative {
				continue
			}
			g := wantsOf(s.words)
			agree, differ := g.compare(want)
			// A bare "run the tests" is a task, unless it is the whole rule.
			if g.restates(want) && (insists || agree == len(want) && (agree > 1 || len(g) == 1)) {
				return true
			}
			if isChoice && insists && differ == 0 && agree*2 >= len(g) && (g.restates(halves[true]) || g.restates(halves[false])) {
				return true
			}
		}
		return false
	}
}

// mentions is a quick test: false means that text has none of g's stems.
func mentions(text string, g wants) bool {
	text = strings.ToLower(text)
	for s := range g {
		if strings.Contains(text, commonPrefix(s)) {
			return true
		}
	}
	return false
}
