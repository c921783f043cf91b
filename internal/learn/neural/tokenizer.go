package neural

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// tokenizerJSON is what stet reads of tokenizer.json.
type tokenizerJSON struct {
	Added []struct {
		ID      int32
		Content string
	} `json:"added_tokens"`
	Normalizer struct {
		Type    string
		Charmap []byte `json:"precompiled_charsmap"`
	}
	Model struct {
		Type    string
		Unknown int32 `json:"unk_id"`
		Vocab   any   // for Unigram, a list of [piece, score]
	}
}

const (
	wordStart      = "▁"
	unknownPenalty = 10 // how far an unknown character scores below the rarest piece
	// maxBytesPerToken bounds the work on a huge text, of which only the start counts.
	maxBytesPerToken = 256
)

// A tokenizer splits text into the likeliest pieces of a SentencePiece unigram model.
type tokenizer struct {
	charmap              charmap
	ids                  map[string]int32
	scores               []float64 // by id: the log of a piece's chance
	longest              int       // bytes in a piece
	unknownScore         float64
	markers              []string // such as "<s>", which are one token wherever they stand
	first, last, unknown int32
	limit                int
}

func newTokenizer(file *tokenizerJSON, limit int) (*tokenizer, error) {
	vocabulary, _ := file.Model.Vocab.([]any)
	if file.Model.Type != "Unigram" || file.Normalizer.Type != "Precompiled" || len(vocabulary) == 0 {
		return nil, errors.New("stet reads only a SentencePiece tokenizer of type Unigram")
	}
	charmap, err := newCharmap(file.Normalizer.Charmap)
	if err != nil {
		return nil, err
	}
	t := &tokenizer{charmap: charmap, ids: make(map[string]int32, len(vocabulary)), unknown: file.Model.Unknown, limit: limit}
	for id, entry := range vocabulary {
		piece, score, ok := pieceAndScore(entry)
		if !ok {
			return nil, fmt.Errorf("entry %d of the vocabulary is not a piece and a score", id)
		}
		t.ids[piece] = int32(id)
		t.scores = append(t.scores, score)
		t.longest = max(t.longest, len(piece))
	}
	if t.unknown < 0 || int(t.unknown) >= len(t.scores) {
		return nil, errors.New("unk_id is not in the vocabulary")
	}
	t.unknownScore = slices.Min(t.scores) - unknownPenalty
	for _, added := range file.Added {
		if added.Content != "" {
			t.markers = append(t.markers, added.Content)
			t.ids[added.Content] = added.ID
		}
		if added.ID < 0 || int(added.ID) >= len(t.scores) {
			return nil, fmt.Errorf("the added token %.40q is not in the vocabulary", added.Content)
		}
	}
	if !slices.Contains(t.markers, "<s>") || !slices.Contains(t.markers, "</s>") {
		return nil, errors.New("it lacks the token <s> or </s>")
	}
	t.first, t.last = t.ids["<s>"], t.ids["</s>"]
	return t, nil
}

func pieceAndScore(entry any) (piece string, score float64, ok bool) {
	pair, _ := entry.([]any)
	if len(pair) != 2 {
		return "", 0, false
	}
	piece, isText := pair[0].(string)
	score, isNumber := pair[1].(float64)
	return piece, score, isText && isNumber
}

// encode returns at most t.limit tokens, with the markers of start and end.
func (t *tokenizer) encode(text string) []int32 {
	text = strings.ToValidUTF8(text[:min(len(text), t.limit*maxBytesPerToken)], "\uFFFD")
	ids := []int32{t.first}
	for text != "" && len(ids) < t.limit {
		before, marker, after := t.cutAtMarker(text)
		for word := range strings.FieldsSeq(t.charmap.normalize(before)) {
			for part := range strings.SplitSeq(strings.TrimPrefix(word, wordStart), wordStart) {
				if len(ids) < t.limit {
					ids = append(ids, t.split(wordStart+part)...)
				}
			}
		}
		if marker != "" {
			ids = append(ids, t.ids[marker])
		}
		text = after
	}
	return append(ids[:min(len(ids), t.limit-1)], t.last)
}

func (t *tokenizer) cutAtMarker(text string) (before, marker, after string) {
	before = text
	for _, m := range t.markers {
		if at := strings.Index(text, m); at >= 0 && at < len(before) {
			before = text[:at]
			marker = m
			after = text[at+len(m):]
		}
	}
	return before, marker, after
}

// split returns the pieces of a word whose scores have the highest sum.
func (t *tokenizer) split(word string) []int32 {
	type path struct {
		score float64
		start int   // of the last piece
		id    int32 // of the last piece
	}
	best := slices.Repeat([]path{{score: math.Inf(-1)}}, len(word)+1) // by where the path ends
	best[0].score = 0
	offer := func(start, end int, id int32, score float64) {
		if sum := best[start].score + score; sum > best[end].score {
			best[end] = path{sum, start, id}
		}
	}
	for start := range word {
		_, size := utf8.DecodeRuneInString(word[start:])
		next := start + size
		if _, known := t.ids[word[start:next]]; !known {
			offer(start, next, t.unknown, t.unknownScore)
		}
		for end := next; end <= min(len(word), start+t.longest); end++ {
			if id, ok := t.ids[word[start:end]]; ok {
				offer(start, end, id, t.scores[id])
			}
		}
	}
	var ids []int32
	for end := len(word); end > 0; end = best[end].start {
		ids = append(ids, best[end].id)
	}
	slices.Reverse(ids)
	return slices.CompactFunc(ids, func(a, b int32) bool { return a == t.unknown && b == t.unknown })
}
