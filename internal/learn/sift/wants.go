package sift

import (
	"strings"

	"stet/internal/english"
)

// wants maps the stems that an instruction is about to whether it wants them: "use pnpm, not npm"
// wants pnpm and refuses npm.
type wants map[string]bool

func wantsOf(words []word) wants {
	g := wants{}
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

// compare counts the stems on which two instructions agree and differ.
func (g wants) compare(other wants) (agree, differ int) {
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
func (g wants) restates(rule wants) bool {
	agree, differ := g.compare(rule)
	return differ == 0 && agree > 0 && agree*10 >= len(rule)*7 && agree*3 >= len(g)
}

// stem is [english.Stem], which takes a final "is" for a singular, with the plurals that [isPlural] knows.
func stem(word string) string {
	if strings.HasSuffix(word, "is") && isPlural(word) {
		word = strings.TrimSuffix(word, "s")
	}
	return english.Stem(word)
}

// commonPrefix returns what every word with this stem starts with, for a quick
// search in text that has not been parsed: "copy" and "copies" share only "cop".
func commonPrefix(stem string) string {
	if len(stem) > 2 {
		return strings.TrimSuffix(stem, "y")
	}
	return stem
}
