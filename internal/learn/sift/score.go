// Package sift finds standing wishes in what a person said.
//
// Start with [Rank], which scores each sentence and gathers those that say the
// same. It rewrites nothing. [NewMatcher] spots a rule being given again,
// [TakenBack] its withdrawal and [IsCorrection] an objection; those three go by
// English wording, and would rather miss than be wrong.
package sift

import (
	"stet/internal/learn/history"
)

// weights are log odds for English, set by judgement. The fitted models start from half of them.
var weights = [...]struct {
	cue    cue
	weight float64
}{
	{standing, 2.6}, {absolute, 0.4}, {habitual, 1.0}, {deontic, 0.9}, {taste, 1.5},
	{convention, 1.0}, {we, 0.4}, {negative, 1.4}, {contrast, 0.7}, {reason, 0.4},
	{quality, 0.6}, {process, 0.4}, {record, 1.1}, {memory, 1.5}, {repeated, 1.0},
	{oneOff, -1.2}, {symptom, -0.7}, {hedge, -0.3},
}

func weigh(s sentence, r reading) float64 {
	x := 0.3*float64(min(r.generic, 3)) - 0.15*float64(min(r.specific, 4))
	for _, w := range weights {
		if r.cues.has(w.cue) {
			x += w.weight
		}
	}
	if r.decrees {
		x += 2
	}
	if r.commands {
		x += 0.3
	}
	if s.question && !r.requests {
		x -= 0.5
	}
	if len(s.words) < 6 && r.cues.has(approval) {
		x -= 0.7
	}
	return x - 0.02*float64(max(len(s.words)-30, 0))
}

// IsCorrection reports whether t objects to what the assistant did or redirects it.
func IsCorrection(t history.Turn) bool {
	if t.Channel == history.Rejection {
		return true
	}
	sp := parse(t.Text)
	if sp.headings > 1 {
		return false
	}
	for i, s := range sp.sentences[:min(len(sp.sentences), 3)] {
		r := read(s.words)
		if r.cues.has(objection) || i == 0 && objects(s.words) {
			return true
		}
		// A first request can forbid too, but has nothing to correct.
		reacts := t.Doing != "" || len(t.Files) > 0 || t.Interrupted
		if reacts && r.cues.has(negative|contrast) {
			return true
		}
	}
	return false
}

func objects(words []word) bool {
	if words[0].text == "no" {
		return !oneOf(wordAt(words, 1), "problem", "worries", "thanks", "idea", "rush")
	}
	return oneOf(words[0].text, "nope", "nah", "wrong", "wait", "stop", "actually") &&
		!oneOf(wordAt(words, 1), "for", "until", "the")
}

// Assents reports whether text only agrees or says to go on, which tells nothing about a person.
func Assents(text string) bool {
	sp := parse(text)
	for _, s := range sp.sentences {
		if !read(s.words).cues.has(approval) || len(s.words) > 3 {
			return false
		}
	}
	return len(sp.sentences) > 0
}
