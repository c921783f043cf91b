package sift

import (
	"slices"
	"strings"
	"time"

	"stet/internal/learn/history"
)

// A claimKind is how a sentence affects earlier rules. A task does not affect them.
type claimKind int

const (
	noClaim       claimKind = iota
	statesRule              // states a rule or a permission
	changesChoice           // "we moved to vitest", "no more jest"
	withdrawsRule           // "forget what I said about squashing"
)

// A claim is what one sentence says about how to work.
type claim struct {
	wants   wants
	purpose string
	kind    claimKind
}

// alternatives are sets of choices of which a project makes one.
var alternatives = [...]string{
	"tabs spaces", "single double", "npm pnpm yarn bun", "pip uv poetry pipenv conda", "jest vitest mocha", "pytest unittest",
	"camelcase snake_case kebab-case pascalcase", "rebase merge", "eslint biome", "prettier biome", "black ruff", "webpack vite",
	"moment dayjs date-fns luxon", "cypress playwright", "maven gradle", "british american", "esm commonjs", "axios fetch",
}

// alternativesTo returns the stems of the choices that g passes over by making its own.
func alternativesTo(g wants) (chosen, passed []string) {
	for _, set := range alternatives {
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

// ruleClaim reads the first sentence of text as a rule.
func ruleClaim(text string) claim {
	var parsed parsedTurn
	parsed.addLine(text)
	if len(parsed.sentences) == 0 {
		return claim{}
	}
	words := parsed.sentences[0].words
	return claim{wantsOf(words), purposeOf(words), statesRule}
}

// claimOf reads how a sentence bears on earlier rules.
func claimOf(s sentence) claim {
	words, r := s.words, signalsOf(s.words)
	if s.question || r.requests || r.cues.has(oneOff|hedge) {
		return claim{}
	}
	if topic := withdrawn(words); topic != nil {
		return claim{wants: wantsOf(topic), kind: withdrawsRule}
	}
	if g := switched(words); g != nil {
		return claim{wants: g, kind: changesChoice}
	}
	if permits(words) || r.cues.has(standing) || r.alwaysOrNever && !r.cues.has(symptom) {
		return claim{wants: wantsOf(words), kind: statesRule}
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
func switched(words []word) wants {
	g := wants{}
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

// permits reports whether words give permission, as "you can" and "is fine" do.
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
	return c.wants.restates(rule.wants) && rule.wants.restates(c.wants) && !replaces(c.wants, rule.wants)
}

// cancels reports whether c, said later, takes rule back.
func (c claim) cancels(rule claim) bool {
	agree, differ := c.wants.compare(rule.wants)
	switch c.kind {
	case noClaim:
		return false
	case withdrawsRule:
		return agree+differ > 0 && (agree+differ)*2 > len(c.wants)
	case changesChoice:
		for s, wanted := range c.wants {
			if !wanted && rule.wants[s] && (agree+differ)*2 >= len(c.wants) {
				return true
			}
		}
	}
	return c.wants.reverses(rule.wants) || c.purpose != "" && c.purpose == rule.purpose && !c.repeats(rule) || c.displaces(rule)
}

// displaces reports whether c picks an alternative to rule's choice, for the same subject. Spaces in
// Python do not displace tabs in Go.
func (c claim) displaces(rule claim) bool {
	ours, passed := alternativesTo(c.wants)
	if !slices.ContainsFunc(passed, func(s string) bool { return rule.wants[s] }) {
		return false
	}
	within := func(a, b wants) bool {
		for s, wanted := range a {
			if _, shared := b[s]; wanted && !shared && !slices.Contains(ours, s) && !slices.Contains(passed, s) {
				return false
			}
		}
		return true
	}
	return within(c.wants, rule.wants) || within(rule.wants, c.wants)
}

// reverses reports whether g takes the other side on what rule is about.
func (g wants) reverses(rule wants) bool {
	agree, differ := g.compare(rule)
	refusesToo, dropsWanted := false, false
	for s, wanted := range g {
		if theirs, ok := rule[s]; ok && !wanted {
			refusesToo = refusesToo || !theirs
			dropsWanted = dropsWanted || theirs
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

// replaces reports whether a and b each have a stem that the other lacks.
func replaces(a, b wants) bool {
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

// topics returns stems of which a sentence must have one to affect g.
func (g wants) topics() []string {
	_, stems := alternativesTo(g)
	for s := range g {
		stems = append(stems, s)
	}
	return stems
}

// maxRemarkWords is the length in words beyond which a turn is a task's specification,
// whose "always" and "never" are about that task.
const maxRemarkWords = 120

// claimsIn returns the claims of those sentences of t whose text is wanted.
func claimsIn(t history.Turn, wanted func(string) bool) (claims []claim) {
	parsed := parse(t.Text)
	if parsed.headings > 0 || parsed.words > maxRemarkWords {
		return nil
	}
	for i, s := range parsed.sentences {
		if !wanted(s.text) || !standsAlone(parsed.sentences, i) {
			continue
		}
		c := claimOf(s)
		if c.kind == noClaim && !s.question && fitted().Words.odds(featuresOf(s)) > 0 {
			c = ruleClaim(s.text)
		}
		if c.kind != noClaim && (c.kind != statesRule || !isOnlyMentioned(parsed.sentences, i)) {
			claims = append(claims, c)
		}
	}
	return claims
}

// TakenBack returns the time of the latest turn that takes rule back, or zero
// if none does or the rule was stated again afterwards. Turns may be in any order.
func TakenBack(rule string, turns []history.Turn) time.Time {
	line, _, _ := strings.Cut(strings.TrimSpace(rule), "\n")
	original := ruleClaim(line)
	topics := original.wants.topics()
	// Three spellings are cheaper to search for than every turn is to fold.
	var spellings []string
	for _, topic := range topics {
		s := commonPrefix(topic)
		spellings = append(spellings, s, strings.ToUpper(s), strings.ToUpper(s[:1])+s[1:])
		if head, ok := strings.CutSuffix(s, "cas"); ok {
			spellings = append(spellings, head+"Cas")
		}
	}
	onTopic := func(text string) bool {
		return slices.ContainsFunc(spellings, func(s string) bool { return strings.Contains(text, s) })
	}
	var latest, takenBack time.Time
	for _, t := range slices.Backward(turns) {
		if !latest.IsZero() && !t.At.After(latest) || !onTopic(t.Text) {
			continue
		}
		for _, h := range claimsIn(t, onTopic) {
			if h.kind == statesRule && h.repeats(original) {
				latest, takenBack = t.At, time.Time{}
			} else if h.cancels(original) {
				latest, takenBack = t.At, t.At
			}
		}
	}
	return takenBack
}
