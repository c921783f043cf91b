package sift

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"stet/internal/english"
	"stet/internal/secret"
)

type tidying struct{ lead, tail, aside, likes, asks, joint, wants, refuses *regexp.Regexp }

var tidier = sync.OnceValue(func() tidying {
	const onward = `from now on|from here on|going forward|moving forward|in (the )?future|next time|in general|as a (general )?rule`
	return tidying{
		lead: regexp.MustCompile(`(?i)^((no|nope|now|wait|note|remember|important|again|(new )?rule( for this \w+)?)\s*[,:;!–—-]+\s*|` +
			`(ok|okay|yes|yeah|and|but|also|so|oh|hey|btw|please|pls|just|actually|well|hmm|ah|thanks|` + onward +
			`|(remember|don['’]?t forget|be sure|make sure|i told you|i (want|need) you|you (need|have)) to|remember that|make sure you` +
			`|in this (repo|repository|project|codebase)|(that['’]?s|that is|this is) (wrong|not right)|i (said|told you)( before| already)?|let['’]?s)[\s,:;!–—-]+)`),
		asks:    regexp.MustCompile(`(?i)^((and|but|also|so|ok|okay|no)[\s,]+)*(can|could|would) (you|we)( please| just)? `),
		wants:   regexp.MustCompile(`(?i)^i (?:(always|never) (?:want (?:you )?to (\w+)|(use))|always want) `),
		refuses: regexp.MustCompile(`(?i)^i (?:don['’]?t|do not|never)(?: ever)? want (?:to see )?(?:any )?`),
		joint:   regexp.MustCompile(`\s[–—-]\s|,\s+(?:I|i) (?:assume|think|guess|believe)\s`),
		tail:    regexp.MustCompile(`(?i)([\s,]+(please|pls|thanks|thank you|though|btw|` + onward + `))*[\s.!,:;]*$`),
		aside:   regexp.MustCompile(`(?i)(,|;| [–—-]+| because| since)\s+(it['’]?s|it is|that['’]s|that is|they['’]re|they are) `),
		likes:   regexp.MustCompile(`(?i)^(?:(?:you|we) (?:should|must) (always|never)|i (?:always |generally |usually )?(prefer)|no (don['’]?t|never|always)|you (?:should|must)) `),
	}
})

// ruleIn words a sentence as a rule, or failing that one of its clauses. A
// polite request counts as an instruction; objecting says that it stopped an edit.
func ruleIn(s sentence, objecting bool) (string, firmness) {
	if strings.Contains(s.text, secret.Masked) {
		return "", noRule
	}
	if text, firm := tidy(s, objecting); firm != noRule || qualifies(s.text) || read(s.words).cues.has(oneOff|hedge) {
		return text, firm
	}
	re := tidier()
	for _, clause := range re.joint.Split(s.text, 4) {
		if polite := re.asks.FindString(clause); polite != "" {
			clause = strings.TrimRight(clause[len(polite):], "? ")
		}
		var sp speech
		if clause == s.text {
			continue
		} else if sp.addLine(clause); len(sp.sentences) == 1 {
			if text, firm := tidy(sp.sentences[0], objecting); firm != noRule {
				return text, firm
			}
		}
	}
	return "", noRule
}

// tidy words a sentence as a rule, by dropping words and adding none but "no".
func tidy(s sentence, objecting bool) (string, firmness) {
	if s.question || len(s.words) > 40 || strings.HasSuffix(s.text, ":") || strings.HasSuffix(s.text, "...") {
		return "", noRule
	}
	said := read(s.words)
	if said.cues.has(oneOff|hedge) || !said.cues.has(absolute|standing|habitual|taste|negative|convention|contrast|deontic|process|we) && !hasWord(s.words, "first") {
		return "", noRule
	}
	re, text := tidier(), s.text
	for lead := re.lead.FindString(text); lead != ""; lead = re.lead.FindString(text) {
		text = text[len(lead):]
	}
	// "We should always retry" is as often said of the program as of the work.
	ofProgram := strings.HasPrefix(strings.ToLower(text), "we should ") && !said.cues.has(process|standing)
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
	// Stopping an edit to name one kind of thing over another is a verdict on style.
	if r := read(words); firm == ifRepeated && objecting && r.cues.has(contrast) && r.specific == 0 {
		firm = plain
	}
	if words[0].text == "i" {
		text = impersonal(text)
	} else if said.cues.has(ourProject) && words[0].text == "we" && english.WeakRule(text) != "" {
		text = re.tail.ReplaceAllString(s.text, "") // too short without its lead
	}
	if first, size := utf8.DecodeRuneInString(text); !words[0].name {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if firm == noRule || english.WeakRule(text) != "" {
		return "", noRule
	}
	return text, firm
}

// impersonal words "I always want X" as "X", and "I don't want X" as "no X".
func impersonal(text string) string {
	re := tidier()
	if lead := re.refuses.FindString(text); lead != "" {
		if next, _, _ := strings.Cut(strings.ToLower(text[len(lead):]), " "); !oneOf(next, "to", "you", "the", "a", "an", "my", "our") {
			return "no " + text[len(lead):]
		}
	}
	return strings.TrimSpace(re.wants.ReplaceAllString(text, "$1 $2$3 "))
}

// qualifies reports whether text may narrow what came before it.
func qualifies(text string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(text)), func(w string) bool {
		return oneOf(strings.Trim(w, ",.("), "unless", "except", "but", "only", "if", "until")
	})
}

// bracketed spots a stand-in such as "[Image #1]", outside code.
func bracketed(text string) bool {
	for i, part := range strings.Split(text, "`") {
		if i%2 == 0 && strings.Contains(part, "[") {
			return true
		}
	}
	return false
}

// standsAlone reports whether s can be understood outside its conversation.
func standsAlone(s sentence) bool {
	// A compound such as "force-push" holds its own object.
	short := len(s.words) < 2 || len(s.words) == 2 && (!s.words[0].is(absolute) || !strings.Contains(s.words[1].text, "-"))
	if short || len(s.words) > 30 || strings.Count(s.text, "(") != strings.Count(s.text, ")") ||
		strings.Count(s.text, "`")%2 == 1 || bracketed(s.text) || strings.Contains(s.text, "://") {
		return false
	}
	for i, w := range s.words {
		before, after := wordAt(s.words, i-1), wordAt(s.words, i+1)
		switch {
		case w.name:
		case w.text == "this" && oneOf(after, "repo", "repository", "project", "codebase", "package", "module"):
		case w.text == "its" && i > 1 && hasWord(s.words[:i], "every", "each"):
		case w.text == "that" && isPlural(before) && after != "":
		case w.text == "them" && slices.ContainsFunc(s.words[:i], func(w word) bool { return isPlural(w.text) && !w.is(absolute) }):
		case w.text == "it" && slices.ContainsFunc(s.words[:i], func(w word) bool { return oneOf(w.text, "a", "an", "every", "each") }):
		case w.text == "same" && !hasWord(s.words, "as") && hasWord(s.words[i:], "two", "twice", "multiple", "several", "different", "across"):
		case w.is(pointing), oneOf(w.text, "above", "below", "former", "latter", "same", "ones", "again", "now", "mind", "ill", "im", "ive"):
			return false
		case w.text == "one" && (after == "" || oneOf(wordAt(s.words, i-2), "the", "a")):
			return false
		}
	}
	return len(gistOf(s.words)) > 0
}
