package check

import (
	"iter"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// Go's regexp reads a few megabytes a second, and a search for a fixed string a
// thousand times that. So a pattern runs only on lines that hold a string it needs.

// A needle is a fixed string to search for. With fold, it is in lower case and case is ignored.
type needle struct {
	text string
	fold bool
}

// needlesOf returns some needles such that every match of re holds at least one, or nil.
func needlesOf(re *syntax.Regexp) (best []needle) {
	switch re.Op {
	case syntax.OpLiteral:
		return literalNeedle(re)
	case syntax.OpCharClass:
		for pair := range slices.Chunk(re.Rune, 2) {
			for r := pair[0]; r <= pair[1]; r++ {
				best = append(best, needle{text: string(r)})
				if len(best) > 4 || r == utf8.RuneError {
					return nil
				}
			}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if re.Op != syntax.OpRepeat || re.Min > 0 {
			return needlesOf(re.Sub[0])
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			more := needlesOf(sub)
			if more == nil {
				return nil
			}
			best = append(best, more...)
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if found := needlesOf(sub); selectivity(found) > selectivity(best) {
				best = found
			}
		}
	}
	return best
}

func literalNeedle(re *syntax.Regexp) []needle {
	text, fold := string(re.Rune), re.Flags&syntax.FoldCase != 0
	if fold {
		// Text.folded lowers only ASCII. So leave out other letters, and k and s, which also match the Kelvin sign and the long s.
		parts := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r >= utf8.RuneSelf || r == 'k' || r == 's' })
		text = slices.MaxFunc(append(parts, ""), func(a, b string) int { return len(a) - len(b) })
	}
	if text == "" || strings.ContainsRune(text, utf8.RuneError) {
		return nil
	}
	return []needle{{text, fold}}
}

// selectivity guesses how many lines a set of needles rules out.
func selectivity(needles []needle) int {
	if len(needles) == 0 {
		return 0
	}
	shortest := slices.MinFunc(needles, func(a, b needle) int { return len(a.text) - len(b.text) })
	return max(1, 8*len(shortest.text)-len(needles))
}

func (n needle) in(text *Text) string {
	if n.fold {
		return text.folded()
	}
	return text.s
}

func (p *pattern) mayMatch(text *Text) bool {
	return p.needles == nil || slices.ContainsFunc(p.needles, func(n needle) bool { return strings.Contains(n.in(text), n.text) })
}

// candidates yields, in order, the offset and text of each line that could match.
func (p *pattern) candidates(text *Text) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		next := slices.Repeat([]int{-1}, len(p.needles)) // where each needle is next found
		for from := 0; from < len(text.s); {
			at := from
			for i, n := range p.needles {
				if next[i] < from {
					next[i] = len(text.s)
					if offset := strings.Index(n.in(text)[from:], n.text); offset >= 0 {
						next[i] = from + offset
					}
				}
			}
			if len(next) > 0 {
				at = slices.Min(next)
			}
			if at == len(text.s) {
				return
			}
			start := from + strings.LastIndexByte(text.s[from:at], '\n') + 1
			line, _, _ := strings.Cut(text.s[start:], "\n")
			from = start + len(line) + 1
			if !yield(start, line) {
				return
			}
		}
	}
}
