package cluster

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	shortQuote = 100 // bytes of a quote that read at a glance
	maxQuote   = 240
)

// Typical returns the indexes of up to n members of a category, the most
// typical first. Short prose is preferred, and no two have the same shape.
func Typical(texts []string, members []Member, category, n int) []int {
	type candidate struct {
		index int
		shape string
		score float32
	}
	var all []candidate
	for i, m := range members[:min(len(members), len(texts))] {
		if m.Category != category || category < 0 {
			continue
		}
		shape := shapeOf(texts[i])
		if shape == "" {
			continue
		}
		size := float32(len(texts[i]))
		proseShare := min(1, 0.25+float32(len(shape))/size)
		all = append(all, candidate{i, shape, m.Closeness * proseShare * min(1, shortQuote/size)})
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	var out []int
	seen := map[string]bool{}
	for _, c := range all {
		if len(out) >= n {
			break
		}
		if key := strings.Join(slices.DeleteFunc(strings.Fields(c.shape), isMark), " "); !seen[key] {
			seen[key] = true
			out = append(out, c.index)
		}
	}
	return out
}

// Sentence returns the piece of text, verbatim and on one line, that best
// stands for it: an early sentence that says something, not a "yes" or a log.
func Sentence(text string) string {
	best, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	var most, seen float64
	for _, line := range prose(text) {
		for _, s := range sentences(line) {
			said := min(norm(terms(shapeOf(s)).Values), 1.5)
			if score := said / (1 + seen/8); score > most {
				best, most = s, score
			}
			seen++
		}
	}
	if len(best) > maxQuote {
		best = cut(best, maxQuote)
		if i := strings.LastIndexByte(best, ' '); i > maxQuote/2 {
			best = best[:i]
		}
	}
	return strings.TrimSpace(best)
}

var abbreviations = wordSet("e.g. eg. i.e. ie. vs. etc. cf.")

// sentences splits a line, but not inside backticks or after an abbreviation.
func sentences(line string) []string {
	var out []string
	start, code := 0, false
	for i, r := range line {
		if r == '`' {
			code = !code
		}
		if code || !strings.ContainsRune(".?!。？！", r) {
			continue
		}
		end := i + utf8.RuneLen(r)
		if r < utf8.RuneSelf {
			if !strings.HasPrefix(line[end:], " ") {
				continue
			}
			word := line[strings.LastIndexAny(line[:i], " (")+1 : end]
			if abbreviations[strings.ToLower(word)] || strings.HasSuffix(word, "..") {
				continue
			}
		}
		out = append(out, strings.TrimSpace(line[start:end]))
		start = end
	}
	return append(out, strings.TrimSpace(line[start:]))
}
