package importer

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// globsFor returns globs for the paths in which an expression is found, or nil.
func globsFor(re string) (globs []string) {
	for _, text := range matchesOf(re) {
		text, anchored := strings.CutPrefix(text, "^")
		text, ends := strings.CutSuffix(text, "$")
		if strings.ContainsAny(text, "^$,{}?[ ") {
			return nil
		}
		if rest, ok := strings.CutPrefix(text, "/"); ok || !anchored && strings.Index(text, "/") > 0 {
			text = "**/" + rest
		} else if !anchored {
			text = "**/*" + strings.TrimPrefix(text, "*")
		}
		if !ends {
			text = strings.TrimSuffix(text, "*") + "*"
		}
		if strings.HasSuffix(text, "/*") {
			text += "*"
		} else {
			text = strings.ReplaceAll(text, "/*", "/**/*") // ".*" crosses folders
		}
		globs = append(globs, strings.Replace(text, "**/**/", "**/", 1))
	}
	return globs
}

// commandsFor returns command patterns for an expression, or nil.
func commandsFor(re string) (patterns []string) {
	for _, text := range matchesOf(re) {
		text = strings.TrimSuffix(strings.TrimPrefix(text, "^"), "$")
		if strings.ContainsAny(text, "^$|") {
			return nil
		}
		var words []string
		for word := range strings.FieldsSeq(strings.ReplaceAll(text, "*-", " -")) {
			word = strings.TrimSuffix(word, "*")
			if strings.HasSuffix(word, "=") {
				word += "*"
			}
			words = append(words, word)
		}
		patterns = append(patterns, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return slices.Compact(patterns)
}

// matchesOf lists what an expression matches, with "*" for any text, one space
// for any white space, and its anchors kept. It returns nil if that is not a short list.
func matchesOf(expr string) []string {
	re, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil
	}
	return expand(re)
}

func expand(re *syntax.Regexp) (all []string) {
	const most = 32
	isSpace := func(re *syntax.Regexp) bool {
		return re.Op == syntax.OpCharClass && re.Rune[len(re.Rune)-1] == ' ' || re.Op == syntax.OpLiteral && string(re.Rune) == " "
	}
	switch re.Op {
	case syntax.OpLiteral:
		if !strings.ContainsAny(string(re.Rune), "*^$") {
			return []string{string(re.Rune)}
		}
	case syntax.OpEmptyMatch, syntax.OpWordBoundary:
		return []string{""}
	case syntax.OpBeginText:
		return []string{"^"}
	case syntax.OpEndText:
		return []string{"$"}
	case syntax.OpCapture:
		return expand(re.Sub[0])
	case syntax.OpStar, syntax.OpPlus:
		if sub := re.Sub[0]; sub.Op == syntax.OpAnyCharNotNL {
			return []string{"*"}
		} else if len(sub.Rune) > 0 && isSpace(sub) {
			return []string{" "}
		}
	case syntax.OpQuest:
		all = expand(re.Sub[0])
		if all != nil {
			all = append([]string{""}, all...)
		}
	case syntax.OpCharClass:
		if len(re.Rune) > 0 && isSpace(re) {
			return []string{" "}
		}
		for bounds := range slices.Chunk(re.Rune, 2) {
			for r := bounds[0]; r <= bounds[1] && len(all) <= most; r++ {
				all = append(all, string(r))
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			some := expand(sub)
			if some == nil {
				return nil
			}
			all = append(all, some...)
		}
	case syntax.OpConcat:
		all = []string{""}
		for _, sub := range re.Sub {
			var longer []string
			for _, end := range expand(sub) {
				for _, start := range all {
					longer = append(longer, start+end)
				}
			}
			all = longer
			if len(all) > most {
				return nil
			}
		}
	}
	if len(all) > most {
		return nil
	}
	return all
}
