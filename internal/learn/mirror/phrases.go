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
	recentMessages = 3000 // only so many are searched for phrases and wishes, to bound time and memory
	maxWords       = 7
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

// firstLine returns the start of a message, before anything pasted below it.
func firstLine(text string) string {
	const limit = 240
	text, _, _ = strings.Cut(text, "\n")
	if len(text) > limit {
		text = text[:max(0, strings.LastIndexByte(text[:limit], ' '))]
	}
	return strings.Clone(text)
}

var clauseEnd = regexp.MustCompile(`[.,;:!?]+(\s|$)|\s[-–—]\s|[()"“”。、！？]`)

// phrasesIn returns each run of three or more plain words, and each shorter whole clause.
func phrasesIn(text string) map[string]bool {
	found := map[string]bool{}
	isNotLetter := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) && r != '\'' }
	for _, clause := range clauseEnd.Split(strings.ToLower(strings.ReplaceAll(text, "’", "'")), -1) {
		words := strings.Fields(clause)
		for start := range words {
			meaningful := false
			for end := start; end < min(len(words), start+maxWords) && !strings.ContainsFunc(words[end], isNotLetter); end++ {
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

// repeatedPhrases returns the commonest phrases that were said three times, in at least two
// conversations.
func repeatedPhrases(messages []*message) []Phrase {
	messages = messages[max(0, len(messages)-recentMessages):]
	said := map[string][]int{} // the indexes of the messages that hold each phrase
	for i, r := range messages {
		for text := range phrasesIn(r.firstLine) {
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
			sessions[messages[i].session] = true
			if !shown[i] {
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
		phrases = append(phrases, Phrase{text, len(said[text]), len(sessions)})
		if len(phrases) == listLength {
			break
		}
	}
	return phrases
}
