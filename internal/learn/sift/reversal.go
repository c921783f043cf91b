package sift

import (
	"slices"
	"strings"
	"time"

	"stet/internal/learn/history"
)

// A stance is how a sentence bears on earlier rules. A task has none.
type stance int

const (
	noStance    stance = iota
	ruling             // states a rule or a permission
	switching          // "we moved to vitest", "no more jest"
	withdrawing        // "forget what I said about squashing"
)

// A claim is what one sentence holds.
type claim struct {
	gist    gist
	purpose string
	stance  stance
}

// rivals are sets of choices of which a project makes one.
var rivals = [...]string{
	"tabs spaces", "single double", "npm pnpm yarn bun", "pip uv poetry pipenv conda", "jest vitest mocha", "pytest unittest",
	"camelcase snake_case kebab-case pascalcase", "rebase merge", "eslint biome", "prettier biome", "black ruff", "webpack vite",
	"moment dayjs date-fns luxon", "cypress playwright", "maven gradle", "british american", "esm commonjs", "axios fetch",
}

// rivalsOf returns the stems of the choices that g passes over by making its own.
func rivalsOf(g gist) (chosen, passed []string) {
	for _, set := range rivals {
		for name := range strings.SplitSeq(set, " ") {
			if !g[stem(name)] {
				continue
			}
			chosen = append(chosen, stem(name))
			for other := range strings.SplitSeq(set, " ") {
				if !g[stem(other)] {
					passed = append(passed, stem(other))
				}
			}
		}
	}
	return chosen, passed
}

func ruleClaim(text string) claim {
	var sp speech
	if sp.addLine(text); len(sp.sentences) == 0 {
		return claim{}
	}
	words := sp.sentences[0].words
	return claim{gistOf(words), purposeOf(words), ruling}
}

// claimOf reads how a sentence bears on earlier rules.
func claimOf(s sentence) claim {
	words, r := s.words, read(s.words)
	if s.question || r.requests || r.cues.has(oneOff|hedge) {
		return claim{}
	}
	if topic := withdrawn(words); topic != nil {
		return claim{gist: gistOf(topic), stance: withdrawing}
	}
	if g := switched(words); g != nil {
		return claim{gist: g, stance: switching}
	}
	if permits(words) || r.cues.has(standing) || r.decrees && !r.cues.has(symptom) {
		return claim{gist: gistOf(words), stance: ruling}
	}
	return claim{}
}

// withdrawn returns the X of "forget what I said about X" and "drop the X rule".
func withdrawn(words []word) []word {
	for len(words) > 1 && words[0].is(filler) {
		words = words[1:]
	}
	if !oneOf(words[0].text, "forget", "ignore", "disregard", "scratch", "scrap", "drop") && wordAt(words, 1) != "mind" && !hasWord(words, "back", "wrong") {
		return nil
	}
	for i, w := range words {
		switch {
		case oneOf(w.text, "about", "on", "against") && oneOf(wordAt(words, i-1), "said", "you", "earlier", "before", "rule", "instruction", "wrong", "forget", "mind"):
			rest := words[i+1:]
			if end := slices.IndexFunc(rest, func(w word) bool { return w.opens }); end > 0 {
				return rest[:end]
			}
			return rest
		case w.text == "rule" && i > 2 && (i+1 == len(words) || words[i+1].opens):
			return words[2:i]
		}
	}
	return nil
}

// switched returns what a change of custom takes up and gives up, or nil.
func switched(words []word) gist {
	g := gist{}
	mark := func(from int, wanted bool) {
		for i := from; i < len(words); i++ {
			w := words[i]
			if i > from && (w.opens || oneOf(w.text, "to", "from", "and", "so", "anymore", "now", "because")) {
				return
			}
			if !w.is(empty | filler | pointing) {
				g[stem(w.text)] = wanted
			}
		}
	}
	moved := false
	for i, w := range words {
		before := wordAt(words, i-1)
		moved = moved || oneOf(w.text, "switched", "moved", "migrated", "switching", "moving", "migrating") && oneOf(before, "we", "weve", "i", "ive", "have", "were", "are") &&
			oneOf(wordAt(words, i+1), "to", "from", "off", "away", "over", "back")
		switch {
		case moved && w.text == "to", w.text == "use" && before == "we" && hasWord(words, "now"):
			mark(i+1, true)
		case moved && oneOf(w.text, "from", "off") && wordAt(words, i+1) != "now",
			before == "no" && oneOf(w.text, "more", "longer") && (i == 1 || words[i-1].opens || oneOf(wordAt(words, i-2), "we", "i", "you")),
			oneOf(w.text, "dropped", "stopped") && oneOf(before, "we", "weve"),
			w.text == "dont" && hasWord(words[i:], "anymore"):
			mark(i+1, false)
		}
	}
	if len(g) == 0 {
		return nil
	}
	return g
}

func permits(words []word) bool {
	for i, w := range words {
		before := wordAt(words, i-1)
		if oneOf(w.text, "can", "may") && oneOf(before, "you", "we") || w.text == "free" && before == "feel" ||
			oneOf(w.text, "fine", "ok", "okay", "allowed", "acceptable") && oneOf(before, "is", "are", "its", "youre", "totally", "now") {
			return true
		}
	}
	return false
}

func (c claim) repeats(rule claim) bool {
	return c.gist.restates(rule.gist) && rule.gist.restates(c.gist) && !replaces(c.gist, rule.gist)
}

// cancels reports whether c, said later, takes rule back.
func (c claim) cancels(rule claim) bool {
	agree, differ := c.gist.compare(rule.gist)
	switch c.stance {
	case noStance:
		return false
	case withdrawing:
		return agree+differ > 0 && (agree+differ)*2 > len(c.gist)
	case switching:
		for s, wanted := range c.gist {
			if !wanted && rule.gist[s] && (agree+differ)*2 >= len(c.gist) {
				return true
			}
		}
	}
	return c.gist.reverses(rule.gist) || c.purpose != "" && c.purpose == rule.purpose && !c.repeats(rule) || c.displaces(rule)
}

// displaces reports whether c picks a rival of rule's choice for the same ground:
// spaces in Python leave tabs in Go alone.
func (c claim) displaces(rule claim) bool {
	ours, passed := rivalsOf(c.gist)
	if !slices.ContainsFunc(passed, func(s string) bool { return rule.gist[s] }) {
		return false
	}
	within := func(a, b gist) bool {
		for s, wanted := range a {
			if _, shared := b[s]; wanted && !shared && !slices.Contains(ours, s) && !slices.Contains(passed, s) {
				return false
			}
		}
		return true
	}
	return within(c.gist, rule.gist) || within(rule.gist, c.gist)
}

// reverses reports whether g takes the other side on what rule is about.
func (g gist) reverses(rule gist) bool {
	agree, differ := g.compare(rule)
	refusesToo, dropsWanted := false, false
	for s, wanted := range g {
		if theirs, ok := rule[s]; ok && !wanted {
			refusesToo, dropsWanted = refusesToo || !theirs, dropsWanted || theirs
		}
	}
	// "Push to a branch, not main" keeps "never push to main".
	if refusesToo && !dropsWanted {
		return false
	}
	shared := agree + differ
	// A much narrower remark is an exception to the rule.
	return differ > 0 && shared*2 >= len(g) && (shared*3 >= len(rule)*2 || shared == len(g) && shared*2 >= len(rule))
}

// replaces reports whether each gist has a stem that the other lacks.
func replaces(a, b gist) bool {
	agree, _ := a.compare(b)
	return agree < len(a) && agree < len(b)
}

// purposeOf returns the Y of "use X for Y", which only one X can fill.
func purposeOf(words []word) string {
	if !oneOf(words[0].text, "use", "prefer") && (words[0].text != "always" || wordAt(words, 1) != "use") {
		return ""
	}
	at := slices.IndexFunc(words, func(w word) bool { return w.text == "for" })
	if at < 0 {
		return ""
	}
	var stems []string
	for _, w := range words[at+1:] {
		stems = append(stems, stem(w.text))
	}
	return strings.Join(stems, " ")
}

// topics returns the stems of which a sentence needs one to bear on g.
func (g gist) topics() []string {
	_, stems := rivalsOf(g)
	for s := range g {
		stems = append(stems, s)
	}
	return stems
}

// maxBrief is the length in words beyond which a turn is a task's specification,
// whose "always" and "never" are about that task.
const maxBrief = 120

// claimsIn returns the claims of those sentences of t whose text is wanted.
func claimsIn(t history.Turn, wanted func(string) bool) (claims []claim) {
	sp := parse(t.Text)
	if sp.headings > 0 || sp.words > maxBrief {
		return nil
	}
	for i, s := range sp.sentences {
		if !wanted(s.text) || !ownAndWhole(sp.sentences, i) {
			continue
		}
		c := claimOf(s)
		if c.stance == noStance && !s.question && fitted().Words.odds(featuresOf(s)) > 0 {
			c = ruleClaim(s.text)
		}
		if c.stance != noStance && (c.stance != ruling || !disowned(sp.sentences, i)) {
			claims = append(claims, c)
		}
	}
	return claims
}

// TakenBack returns the time of the latest turn that takes rule back, or zero
// if none does or the rule was stated again afterwards. Turns may be in any order.
func TakenBack(rule string, turns []history.Turn) time.Time {
	line, _, _ := strings.Cut(strings.TrimSpace(rule), "\n")
	held := ruleClaim(line)
	topics := held.gist.topics()
	// Three spellings are cheaper to search for than every turn is to fold.
	var spellings []string
	for _, s := range topics {
		spellings = append(spellings, s, strings.ToUpper(s), strings.ToUpper(s[:1])+s[1:])
		if head, ok := strings.CutSuffix(s, "cas"); ok {
			spellings = append(spellings, head+"Cas")
		}
	}
	bears := func(text string) bool {
		return slices.ContainsFunc(spellings, func(s string) bool { return strings.Contains(text, s) })
	}
	var latest, back time.Time
	for _, t := range slices.Backward(turns) {
		if !latest.IsZero() && !t.At.After(latest) || !bears(t.Text) {
			continue
		}
		for _, h := range claimsIn(t, bears) {
			if h.stance == ruling && h.repeats(held) {
				latest, back = t.At, time.Time{}
			} else if h.cancels(held) {
				latest, back = t.At, t.At
			}
		}
	}
	return back
}
