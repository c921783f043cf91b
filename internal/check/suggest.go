package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"stet/internal/field"
)

// Suggest returns a forbid pattern that flags each of bad and spares good, or
// "". It is a guess from their difference, for a person to take or leave.
func Suggest(bad []string, good string) string {
	const maxTried = 200
	if len(bad) == 0 {
		return ""
	}
	// A name with its dots and its call, or one mark.
	token := regexp.MustCompile(`[\pL_][\pL\pN_]*(?:\.[\pL_][\pL\pN_]*)*\(?|[=!]==?|[^\s\pL\pN_(){}\[\],.]`) // stet-allow 1: inside a function that the hook never calls
	kept, uses := map[string]bool{}, map[string]int{}
	for _, t := range token.FindAllString(good, -1) {
		kept[t] = true
	}
	var tokens []string
	for _, t := range token.FindAllString(bad[0], -1) {
		uses[t]++
		if uses[t] == 1 && !kept[t] && len(t) <= 60 && len(tokens) < maxTried {
			tokens = append(tokens, t)
		}
	}
	// A call says more than a word, and what recurs more than what does not.
	score := func(t string) int {
		return min(len(t), 12) + 6*min(uses[t], 3) + 20*strings.Count(t, "(") + 10*min(strings.Count(t, "."), 1)
	}
	slices.SortStableFunc(tokens, func(a, b string) int { return cmp.Compare(score(b), score(a)) })
	isWord := func(c byte) bool { return c == '_' || c-'0' < 10 || (c|0x20)-'a' < 26 }
	for _, t := range tokens {
		source := regexp.QuoteMeta(t)
		if isWord(t[0]) {
			source = `\b` + source
		}
		if isWord(t[len(t)-1]) {
			source += `\b`
		}
		c, err := Prove(field.Set{Check: field.Check{Forbid: source, Good: good}})
		if err == nil && !slices.ContainsFunc(bad, func(text string) bool { return len(c.FindInExample(text)) == 0 }) {
			return source
		}
	}
	return ""
}
