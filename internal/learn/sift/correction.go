package sift

import (
	"stet/internal/learn/history"
)

// IsCorrection reports whether t objects to what the assistant did or redirects it.
func IsCorrection(t history.Turn) bool {
	if t.Channel == history.Rejection {
		return true
	}
	parsed := parse(t.Text)
	if parsed.headings > 1 {
		return false
	}
	for i, s := range parsed.sentences[:min(len(parsed.sentences), 3)] {
		r := signalsOf(s.words)
		if r.cues.has(objection) || i == 0 && objects(s.words) {
			return true
		}
		// A first request can forbid too, but has nothing to correct.
		reacts := t.LastReply != "" || len(t.Files) > 0 || t.Interrupted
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

// OnlyAgrees reports whether text only agrees or says to go on, which tells nothing about a person.
func OnlyAgrees(text string) bool {
	parsed := parse(text)
	for _, s := range parsed.sentences {
		if !signalsOf(s.words).cues.has(approval) || len(s.words) > 3 {
			return false
		}
	}
	return len(parsed.sentences) > 0
}
