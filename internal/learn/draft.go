package learn

import (
	"slices"
	"strings"

	"stet/internal/english"
	"stet/internal/field"
	"stet/internal/learn/history"
	"stet/internal/learn/sift"
)

// A draft is a rule that may be proposed.
type draft struct {
	Text   string
	Globs  []string
	Quotes []quote
	Turns  []string      // the key of each turn that says it; only the latest few are quoted
	Forbid string        // a check, for a rule that has not been enough
	Steps  field.Options // the commands that a Brain gave it
	User   bool          // it was said in several projects
	retry  bool          // it stands in for a rule with much the same words
}

type quote struct{ Key, Text, Source string }

func quoteOf(t history.Turn) quote {
	source := t.Assistant
	if !t.At.IsZero() {
		source += ", " + t.At.Local().Format("2 Jan 2006")
	}
	return quote{keyOf(t), excerpt(t.Text), source}
}

func draftOf(text string, globs []string, turns []history.Turn, evidence []int) draft {
	const maxQuotes = 5
	d := draft{Text: text, Globs: globs}
	for _, i := range evidence {
		d.Turns = append(d.Turns, keyOf(turns[i]))
	}
	for _, i := range evidence[max(0, len(evidence)-maxQuotes):] {
		q := quoteOf(turns[i])
		q.Text = quotedPart(turns[i].Text, text)
		d.Quotes = append(d.Quotes, q)
	}
	return d
}

// quotedPart returns the part of a long turn that has most of a rule's words.
func quotedPart(turn, rule string) string {
	if whole := excerpt(turn); !strings.HasSuffix(whole, "…") {
		return whole
	}
	words, best, most := strings.Fields(strings.ToLower(rule)), turn, 0
	for piece := range strings.SplitSeq(strings.ReplaceAll(turn, ". ", ".\n"), "\n") {
		n, lower := 0, strings.ToLower(piece)
		for _, word := range words {
			n += min(strings.Count(lower, word), 1) * len(word)
		}
		if n > most {
			best, most = piece, n
		}
	}
	return excerpt(best)
}

// isWordedAs reports whether a Brain made its draft from this sentence. A turn can hold several
// sentences, and then the two must also share some words.
func (d draft) isWordedAs(worded draft) bool {
	return slices.ContainsFunc(worded.Quotes, func(q quote) bool {
		return slices.Contains(d.Turns, q.Key) && (english.Overlap(d.Text, worded.Text) >= 0.2 || len(sift.Sentences(q.Text)) == 1)
	})
}
