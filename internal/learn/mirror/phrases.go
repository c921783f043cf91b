package mirror

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	phraseWindow = 3000 // the latest messages, which bounds time and memory
	maxWords     = 7
)

// A Phrase recurs in several conversations.
type Phrase struct {
	Text          string `json:"text"`
	Count         int    `json:"count"` // of messages
	Conversations int    `json:"conversations"`
}

// filler is the words that make no phrase by themselves.
var filler = wordSet(`a about all also an and any are as at be been but by can could did do does for from had has have
	here how i i'd i'll i'm if in into is it it's its just let let's lets me my need now of ok okay on one or our please
	should so some that that's the them then there these they think this those to us want was we we're were what what's when
	where which will with would yeah yep yes you your`)

// dangling words leave a phrase unfinished.
var dangling = wordSet(`a an and are as at but by can for from i if in into is my of on or our the to we with your`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// opening returns the start of a message, before anything pasted below it.
func opening(text string) string {
	const limit = 240
	if text, _, _ = strings.Cut(text, "\n"); len(text) > limit {
		text = text[:max(0, strings.LastIndexByte(text[:limit], ' '))]
	}
	return strings.Clone(text)
}

var clauseEnd = regexp.MustCompile(`[.,;:!?]+(\s|$)|\s[-–—]\s|[()"“”。、！？]`)

// phrasesIn returns each run of three or more plain words, and each shorter whole clause.
func phrasesIn(text string) map[string]bool {
	found := map[string]bool{}
	unplain := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) && r != '\'' }
	for _, clause := range clauseEnd.Split(strings.ToLower(strings.ReplaceAll(text, "’", "'")), -1) {
		words := strings.Fields(clause)
		for start := range words {
			meaningful := false
			for end := start; end < min(len(words), start+maxWords) && !strings.ContainsFunc(words[end], unplain); end++ {
				meaningful = meaningful || !filler[words[end]]
				whole := start == 0 && end == len(words)-1 && (end > 0 || len(words[0]) > len([]rune(words[0]))+8) // a script without spaces
				if meaningful && (whole || end-start >= 2 && !dangling[words[end]]) {
					found[strings.Join(words[start:end+1], " ")] = true
				}
			}
		}
	}
	return found
}

func repeatedPhrases(remarks []*remark) []Phrase {
	remarks = remarks[max(0, len(remarks)-phraseWindow):]
	said := map[string][]int{} // in which remarks
	for i, r := range remarks {
		for text := range phrasesIn(r.opening) {
			said[text] = append(said[text], i)
		}
	}
	maps.DeleteFunc(said, func(_ string, in []int) bool { return len(in) < 3 })
	ranked := slices.SortedFunc(maps.Keys(said), func(a, b string) int {
		return cmp.Or(len(said[b])-len(said[a]), len(b)-len(a), strings.Compare(a, b))
	})
	phrases, shown := []Phrase{}, map[int]bool{}
	for _, text := range ranked {
		sessions, fresh := map[string]bool{}, 0
		for _, i := range said[text] {
			if sessions[remarks[i].session] = true; !shown[i] {
				fresh++
			}
		}
		// A phrase found mostly in messages already shown is another cut of the same words.
		if len(sessions) < 2 || 2*fresh <= len(said[text]) {
			continue
		}
		for _, i := range said[text] {
			shown[i] = true
		}
		if phrases = append(phrases, Phrase{text, len(said[text]), len(sessions)}); len(phrases) == listLength {
			break
		}
	}
	return phrases
}
