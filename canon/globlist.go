package canon

import (
	"slices"
	"strings"

	"stet/internal/scope"
)

// splitGlobs reads what follows "Globs:", up to any words that are not globs,
// and returns those as rest. If it opens with such words, they are its one
// glob, which matches nothing: an entry with no globs would cover every file.
func splitGlobs(value string) (globs []string, rest string) {
	if strings.Contains(value, "`") {
		globs, rest = splitSpans(value)
	} else {
		globs, rest = splitBare(value)
	}
	if len(globs) == 0 && rest != "" {
		globs = []string{strings.NewReplacer("`", "", ",", "").Replace(rest)}
	}
	return globs, rest
}

// joiners may stand between two globs.
var joiners = []string{"and", "or", "&", "+", "|"}

// splitSpans reads a list in which some or all of the globs are in backticks.
func splitSpans(value string) (globs []string, rest string) {
	parts, offset := strings.Split(value, "`"), 0
	for i, part := range parts {
		if i%2 == 1 {
			globs = append(globs, scope.Split(part)...)
			offset += len(part) + 1
			continue
		}
		for start, left := offset, part; left != ""; {
			item, after := scope.CutGlob(left)
			opens, closes := start > offset || i == 0, len(item) < len(left) || i == len(parts)-1 // a comma or an end is on that side
			word := strings.TrimSpace(item)
			switch {
			case strings.Trim(word, "*_.;[] ") == "", slices.Contains(joiners, word):
			case !strings.Contains(word, " ") && (opens && closes || isPath(word) && word[0] != '('):
				globs = append(globs, word)
			default:
				return globs, strings.TrimLeft(value[start:], ".; ")
			}
			start, left = start+len(item)+1, after
		}
		offset += len(part) + 1
	}
	return globs, ""
}

// splitBare reads "src/** web/**" as two globs, and "docs/release notes.txt" as one.
func splitBare(value string) (globs []string, rest string) {
	items := scope.SplitTyped(value)
	for i, item := range items {
		words := strings.Fields(item)
		if len(words) > 1 && slices.Contains(joiners, words[0]) {
			words = words[1:]
			item = strings.Join(words, " ")
		}
		isProse := func(word string) bool { return word[0] == '(' || !isPath(word) && !slices.Contains(joiners, word) }
		end := slices.IndexFunc(words, isProse)
		switch {
		case len(words) < 2 || isBraceSplit(words):
			globs = append(globs, item)
			continue
		case len(words) == 2 && !endsPath(words[0]) && words[1][0] != '(' && isPath(words[1]) && (!strings.Contains(words[0], "/") || !strings.ContainsAny(words[1], "*/")):
			globs = append(globs, item) // a name with a space in it
			if !strings.Contains(words[0], "/") {
				rest = item // or "not src/**"
			}
			continue
		case end < 0:
			end = len(words)
		case end > 0 && !endsPath(words[end-1]) && words[end][0] >= '0':
			globs = append(globs, item)
			rest = item // "docs/My Notes", or "src/api only"
			continue
		}
		for _, word := range words[:end] {
			if !slices.Contains(joiners, word) {
				globs = append(globs, strings.TrimSuffix(strings.Trim(word, `"'`), "."))
			}
		}
		if end < len(words) {
			return globs, strings.Join(append([]string{strings.Join(words[end:], " ")}, items[i+1:]...), ", ")
		}
	}
	return globs, rest
}

// isBraceSplit reports whether a space between words falls inside braces, as in "*.{a, b}".
func isBraceSplit(words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.Count(w, "{") != strings.Count(w, "}") })
}

// isPath tells a path or a glob from a word of prose.
func isPath(word string) bool { return strings.ContainsAny(strings.TrimRight(word, ".:)"), "*/.") }

// endsPath reports whether a word is surely a whole glob, and not the start of a name with a space.
func endsPath(word string) bool {
	last := word[strings.LastIndexByte(word, '/')+1:]
	return last == "" || strings.ContainsAny(last, "*.")
}
