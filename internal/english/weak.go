package english

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// A check rejects a text that matches one pattern, unless it also matches another.
type check struct {
	match, unless *regexp.Regexp
	why           string
}

func newCheck(why, match, unless string) check {
	c := check{match: regexp.MustCompile(match), why: why}
	if unless != "" {
		c.unless = regexp.MustCompile(unless)
	}
	return c
}

// question matches a mark that ends a sentence, so not "a?.b", "?page=2",
// "a ? b : c" or "empty? is slow".
const question = `[\pL\pN)]\?[?!]*($|\s+\p{Lu})|^[^?]*\pL \?$|？|؟`

// label is a capital letter that stands alone, so not "C++", "B-tree" or "A/B".
const label = `[A-H]($|[\s,;:!)]|\.(\s|$)|['’]s\b)`

var ruleChecks = sync.OnceValue(func() []check {
	return []check{
		newCheck("it names a label, which means nothing once the question is closed",
			`\b(?i:option|variant|version|go with|went with|picked|chose) `+label+
				`|(^|[,;.] |(?i:because|think|so) )[A-H] (is|was|wins|looks|feels|reads|seems|sounds)\b|\b[A-H] (wins|is better|over [A-H])\b`, ""),
		newCheck("it gives an impression, not something to do",
			`(?i)^((it|this|that)( one)? )?(just )?(looks|feels|seems|sounds)\b`, `(?i)\b(so|because|use|keep|never|always|prefer)\b`),
		newCheck("it is a passing thought, not something to do",
			`(?i)^(i|i['’](m|d|ve|ll)|maybe|probably|let['’]?s)[\s,]`, ""),
		newCheck("it is a question", question, ""),
		newCheck("it is a question",
			`(?i)^(why|what|which|who|how|is|are|can|could|should|would|does|did)\s`,
			`(?i)^(what|which|who|how|should)\b.*(\b(must|never|always)\b|[,:])`),
		newCheck("it asks for one piece of work, not for a habit", `(?i)\b(please|pls|can you|could you)\b`, ""),
		newCheck("it asks for one piece of work, not for a habit",
			`(?i)^(review|check|fix|redo|look)\s`, `(?i)\b(before|after|when|whenever|every|each|always|never|not|first)\b`),
	}
})

var noteChecks = sync.OnceValue(func() []check {
	return []check{
		newCheck("it is a question", question, ""),
		newCheck("it is a task or a warning, with no fact first",
			`(?i)^(todo|fixme|(be )?careful|watch out|heads[ -]up)($|[\s:,!(]|\.(\s|$))`, `^[Tt]odo [a-z]+s\b`),
	}
})

// WeakRule says why the first line of text would make a poor rule.
func WeakRule(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if length(line) < 12 {
		return "it is too short to follow"
	}
	return firstFault(ruleChecks(), line)
}

// EmptyNote says why text would tell the next agent nothing.
func EmptyNote(text string) string {
	if n := length(text); n < 12 || n < 20 && len(strings.Fields(text)) < 4 {
		return "it is too short to state a fact"
	}
	return firstFault(noteChecks(), text)
}

// quotation matches text that the writer shows rather than says.
var quotation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`[^`]*`" + `|"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」|\B'[^']*'\B`)
})

func firstFault(checks []check, text string) string {
	text = quotation().ReplaceAllString(strings.TrimSpace(text), "quoted")
	for _, c := range checks {
		if c.match.MatchString(text) && (c.unless == nil || !c.unless.MatchString(text)) {
			return c.why
		}
	}
	return ""
}

// length counts characters. One that stands for a syllable or a word counts as three.
func length(text string) int {
	n := 0
	for _, r := range strings.TrimSpace(text) {
		n++
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			n += 2
		}
	}
	return n
}
