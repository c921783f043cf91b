package sift

import (
	"slices"
	"strings"

	"stet/internal/learn/history"
)

// A gist maps the stems that an instruction is about to whether it wants them:
// "use pnpm, not npm" wants pnpm and refuses npm.
type gist map[string]bool

func gistOf(words []word) gist {
	g := gist{}
	wanted, occasion := true, false
	for i, w := range words {
		before, after := wordAt(words, i-1), wordAt(words, i+1)
		if w.opens && (occasion || w.is(verb|we)) || w.text == "but" {
			wanted, occasion = true, false
		}
		switch {
		case oneOf(w.text, "because", "since", "otherwise", "so") && len(g) > 0:
			return g
		case oneOf(w.text, "when", "whenever", "before", "after", "unless", "if", "without", "until"):
			wanted, occasion = true, true
		case before == "this" && namesProject(w.text):
		case after == "forget" || w.text == "forget" || before == "did" || before == "why":
			// "Don't forget to" and "you did not" both ask for the thing.
		case oneOf(w.text, "not", "dont", "never", "avoid", "stop", "shouldnt", "mustnt", "over", "hate"),
			w.text == "no" && after != "" && !words[i+1].opens && !words[i+1].is(verb|empty),
			w.text == "of" && before == "instead", w.text == "than" && before == "rather":
			wanted = false
		case !w.is(empty|filler|pointing) && !oneOf(w.text, "add", "adding", "write", "writing", "put", "putting"):
			if _, seen := g[stem(w.text)]; !seen {
				g[stem(w.text)] = wanted
			}
		}
	}
	return g
}

// stem returns a prefix that the inflections of a word share.
func stem(s string) string {
	for _, end := range [...]string{"ies", "ing", "ed", "es", "s", "e", "y"} {
		if rest, ok := strings.CutSuffix(s, end); ok && len(rest) >= 3 && (end != "s" || isPlural(s)) {
			s = rest
			break
		}
	}
	if n := len(s); n > 3 && s[n-1] == s[n-2] && s[n-1] < 0x80 {
		return s[:n-1]
	}
	return s
}

// compare counts the stems on which two gists agree and differ.
func (g gist) compare(other gist) (agree, differ int) {
	for s, wanted := range g {
		if theirs, ok := other[s]; ok && theirs == wanted {
			agree++
		} else if ok {
			differ++
		}
	}
	return agree, differ
}

// restates reports whether g says most of what rule says, and little else.
func (g gist) restates(rule gist) bool {
	agree, differ := g.compare(rule)
	return differ == 0 && agree > 0 && agree*10 >= len(rule)*7 && agree*3 >= len(g)
}

// Recurs reports whether t gives the instruction in rule again. It needs most
// of the rule's own words, so it misses a paraphrase.
func Recurs(rule string, t history.Turn) bool { return NewMatcher(rule)(t) }

// NewMatcher is [Recurs] for many turns. The result is safe for concurrent use.
func NewMatcher(rule string) func(history.Turn) bool {
	line, _, _ := strings.Cut(strings.TrimSpace(rule), "\n")
	var sp speech
	sp.addLine(line)
	if len(sp.sentences) == 0 {
		return func(history.Turn) bool { return false }
	}
	want := gistOf(sp.sentences[0].words)
	// "Use pnpm, not npm" is given again by either half.
	halves := map[bool]gist{true: {}, false: {}}
	for s, wanted := range want {
		halves[wanted][s] = wanted
	}
	isChoice := slices.ContainsFunc(sp.sentences[0].words, func(w word) bool {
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
			r := read(s.words)
			insists := r.decrees || r.cues.has(negative|standing|repeated|taste|contrast|objection|deontic) || objects(s.words)
			if s.question && !r.cues.has(repeated) || !insists && !r.commands {
				continue
			}
			g := gistOf(s.words)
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
func mentions(text string, g gist) bool {
	text = strings.ToLower(text)
	for s := range g {
		if strings.Contains(text, s) {
			return true
		}
	}
	return false
}
