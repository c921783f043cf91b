package sift

import (
	"math"
	"strings"
	"unicode/utf8"

	"stet/internal/learn/history"
	"stet/internal/plain"
	"stet/internal/secret"
)

const (
	maxSentences     = 12  // ranked in each turn; what comes later is seldom the person's own
	maxSentenceChars = 400 // the most that an encoder is given
	maxWishChars     = 300
)

// An Encoder gives sentences vectors, whose cosine is high if they say the same.
type Encoder interface {
	// ID names the model. It may be asked for only after Embed.
	ID() string
	// Embed returns a unit vector for each text.
	Embed(texts []string) ([][]float32, error)
}

// RankOptions are all optional.
type RankOptions struct {
	Encoder Encoder
	Weights *Weights // in place of the fitted ones
	// Favoured marks turns that get a quota of their own when sentences are compared,
	// so that other projects cannot crowd out this one.
	Favoured func(turn int) bool
}

// A Ranking is the result of [Rank].
type Ranking struct {
	// Scores say how likely each turn is to state a standing wish, from 0 to 1. They are for ranking, and are not calibrated.
	Scores []float64
	Best   []string // each turn's likeliest sentence
	Wishes []Wish   // best first
}

// A Sentence is a piece of a turn that the person typed.
type Sentence struct {
	Text     string
	Features Features
}

// Sentences returns those of a text that are ranked.
func Sentences(text string) (all []Sentence) {
	sentences := parse(text).sentences
	for _, s := range sentences[:min(len(sentences), maxSentences)] {
		all = append(all, Sentence{plain.Clip(s.text, maxSentenceChars), featuresOf(s)})
	}
	return all
}

// A scoredSentence is a sentence with the log odds that it is a wish.
type scoredSentence struct {
	turn      int
	text      string
	odds      float64
	both      float64 // the odds by [Weights.Both], before the vector is added
	offerable bool    // it could be proposed by itself
	vector    []float32
}

// Rank scores each sentence by its words and, with an encoder, its vector. One
// that was also said in other conversations, in whatever words, gains by that.
func Rank(turns []history.Turn, opts RankOptions) (Ranking, error) {
	weights := fitted()
	if opts.Weights != nil {
		weights = *opts.Weights
	}
	var all []scoredSentence
	for i, t := range turns {
		parsed := parse(t.Text)
		context := contextOdds(t, parsed)
		for k, s := range parsed.sentences[:min(len(parsed.sentences), maxSentences)] {
			f := featuresOf(s)
			f.Prior += context
			one := scoredSentence{turn: i, text: s.text, odds: weights.Words.odds(f)}
			if opts.Encoder != nil {
				one.both = weights.Both.odds(f)
			}
			one.offerable = max(one.odds, one.both) > -6 && isOfferable(parsed, k) // the rest are never near being offered
			all = append(all, one)
		}
	}
	if opts.Encoder != nil {
		if err := addVectors(all, opts.Encoder, weights); err != nil {
			return Ranking{}, err
		}
	}

	r := Ranking{Scores: make([]float64, len(turns)), Best: make([]string, len(turns)), Wishes: groupWishes(all, turns, opts.Favoured)}
	best := make([]float64, len(turns))
	for _, s := range all {
		odds := math.Exp(s.odds)
		r.Scores[s.turn] += odds
		if odds > best[s.turn] {
			best[s.turn], r.Best[s.turn] = odds, s.text
		}
	}
	for i, odds := range r.Scores {
		r.Scores[i] = odds / (1 + odds)
	}
	return r, nil
}

// Score is a turn's score in a [Ranking] of it alone, with no encoder.
func Score(t history.Turn) float64 {
	r, _ := Rank([]history.Turn{t}, RankOptions{}) // only an encoder can fail
	return r.Scores[0]
}

// contextOdds adjusts the odds of a turn's sentences for its length and for how it was sent. The
// numbers are set by hand.
func contextOdds(t history.Turn, parsed parsedTurn) float64 {
	// A long text, or one with headings, is a specification or was pasted.
	odds := -0.9*math.Log(float64(max(parsed.words, 60))/60) - 1.8*float64(min(parsed.headings, 2))
	if t.Channel == history.Rejection || t.Channel == history.Attached {
		odds += 0.6
	}
	if t.Interrupted || t.Channel == history.Queued {
		odds += 0.3
	}
	return odds
}

// isOfferable reports whether sentence i could be put to the person by itself.
func isOfferable(parsed parsedTurn, i int) bool {
	text := parsed.sentences[i].text
	return parsed.headings == 0 && utf8.RuneCountInString(text) <= maxWishChars && len(tokensOf(text)) > 2 &&
		!strings.HasSuffix(text, ":") && !strings.Contains(text, secret.Masked) && !isOnlyMentioned(parsed.sentences, i)
}

// addVectors gives the sentences their vectors, and rescores them if the weights were fitted for this
// encoder. The vectors of any other serve only to find sentences that say the same.
func addVectors(all []scoredSentence, encoder Encoder, weights Weights) error {
	texts := make([]string, len(all))
	for i, s := range all {
		texts[i] = plain.Clip(s.text, maxSentenceChars)
	}
	vectors, err := encoder.Embed(texts)
	if err != nil {
		return err
	}
	isFitted := encoder.ID() == weights.Encoder
	for i, vector := range vectors {
		all[i].vector = vector
		if isFitted {
			all[i].odds = all[i].both + float64(dot(weights.Both[vectorStart:], vector))
		}
	}
	return nil
}

func dot(a, b []float32) (sum float32) {
	for i, x := range a[:min(len(a), len(b))] {
		sum += x * b[i]
	}
	return sum
}
