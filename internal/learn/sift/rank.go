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
	maxSentences     = 12  // of a turn; what comes later is seldom the person's own
	maxSentenceChars = 400 // that an encoder is given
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
	// Favoured tells the turns whose wishes must not be crowded out by the others'.
	Favoured func(turn int) bool
}

// A Ranking is what some turns hold.
type Ranking struct {
	// Scores say how likely each turn is to state a standing wish, from 0 to 1. They rank, and are no calibrated chance.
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

// A scored is a sentence with the log odds that it is a wish.
type scored struct {
	turn       int
	text       string
	odds, both float64 // by the model for words; by the other one, before the vector is added
	offerable  bool
	vector     []float32
}

// Rank scores each sentence by its words and, with an encoder, its vector. One
// that was also said in other conversations, in whatever words, gains by that.
func Rank(turns []history.Turn, opts RankOptions) (Ranking, error) {
	weights := fitted()
	if opts.Weights != nil {
		weights = *opts.Weights
	}
	var all []scored
	for i, t := range turns {
		sp := parse(t.Text)
		setting := settingOdds(t, sp)
		for k, s := range sp.sentences[:min(len(sp.sentences), maxSentences)] {
			f := featuresOf(s)
			f.Prior += setting
			one := scored{turn: i, text: s.text, odds: weights.Words.odds(f)}
			if opts.Encoder != nil {
				one.both = weights.Both.odds(f)
			}
			one.offerable = max(one.odds, one.both) > -6 && isOfferable(sp, k) // the rest are never near being offered
			all = append(all, one)
		}
	}
	if opts.Encoder != nil {
		if err := addVectors(all, opts.Encoder, weights); err != nil {
			return Ranking{}, err
		}
	}

	r := Ranking{Scores: make([]float64, len(turns)), Best: make([]string, len(turns)), Wishes: gather(all, turns, opts.Favoured)}
	best := make([]float64, len(turns))
	for _, s := range all {
		odds := math.Exp(s.odds)
		if r.Scores[s.turn] += odds; odds > best[s.turn] {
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

// settingOdds is what a turn's shape and moment say of its sentences, by judgement.
func settingOdds(t history.Turn, sp speech) float64 {
	// A long text, or one with headings, is a specification or was pasted.
	odds := -0.9*math.Log(float64(max(sp.words, 60))/60) - 1.8*float64(min(sp.headings, 2))
	if t.Channel == history.Rejection || t.Channel == history.Attached {
		odds += 0.6
	}
	if t.Interrupted || t.Channel == history.Queued {
		odds += 0.3
	}
	return odds
}

// isOfferable reports whether sentence i could be put to the person by itself.
func isOfferable(sp speech, i int) bool {
	text := sp.sentences[i].text
	return sp.headings == 0 && utf8.RuneCountInString(text) <= maxWishChars && len(tokensOf(text)) > 2 &&
		!strings.HasSuffix(text, ":") && !strings.Contains(text, secret.Masked) && !disowned(sp.sentences, i)
}

// addVectors rescores the sentences. Another encoder than the fitted one only tells which say the same.
func addVectors(all []scored, encoder Encoder, weights Weights) error {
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
		if all[i].vector = vector; isFitted {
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
