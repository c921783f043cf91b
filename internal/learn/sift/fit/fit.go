package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"stet/internal/learn/sift"
)

const (
	// cost weighs an example against the penalty on large weights. It was chosen on
	// held-out sentences of sentences.tsv. A real wish is rare, and weighs more.
	cost, realWishCost = 10, 30
	epochs             = 40
)

// An example is a sentence with its label.
type example struct {
	sift.Features
	wish bool
	cost float64
}

// A labelledTurn is the sentences of a turn. If the turn is a wish, at least one of them is.
type labelledTurn struct {
	sentences []sift.Sentence
	wish      bool
}

// fit returns the weights for the written sentences and some projects. With no encoder it fits only the model for words.
func fit(projects []project, e sift.Encoder) (w sift.Weights, err error) {
	var written, said []labelledTurn
	for line := range strings.Lines(sentences) {
		label, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
		written = append(written, labelledTurn{sift.Sentences(text), label == "wish"})
	}
	for _, p := range projects {
		for i, t := range p.turns {
			said = append(said, labelledTurn{sift.Sentences(t.Text), p.wishes[i]})
		}
	}
	w.Words = fitTurns(written, said, sift.ModelSize(0))
	if e == nil {
		return w, nil
	}

	var texts []string
	turns := slices.Concat(written, said)
	for _, b := range turns {
		for _, s := range b.sentences {
			texts = append(texts, s.Text)
		}
	}
	vectors, err := e.Embed(texts)
	if err != nil {
		return w, err
	}
	size := sift.ModelSize(len(vectors[0]))
	for _, b := range turns {
		for i, s := range b.sentences {
			b.sentences[i].Features = s.Features.With(vectors[0])
			vectors = vectors[1:]
		}
	}
	w.Both = fitTurns(written, said, size)
	w.Encoder = e.ID()
	return w, nil
}

// fitTurns fits twice. Real labels are for whole turns, so the first model says which sentence of each holds the wish.
func fitTurns(written, said []labelledTurn, size int) sift.Model {
	examples := examplesOf(written, make(sift.Model, size), cost)
	first := solve(examples, size)
	return solve(append(examples, examplesOf(said, first, realWishCost)...), size)
}

func examplesOf(turns []labelledTurn, m sift.Model, wishCost float64) (examples []example) {
	for _, b := range turns {
		if b.wish && len(b.sentences) > 0 {
			best := slices.MaxFunc(b.sentences, func(x, y sift.Sentence) int {
				return int(math.Copysign(1, product(m, x.Features)-product(m, y.Features)))
			})
			examples = append(examples, example{best.Features, true, wishCost})
			continue
		}
		for _, s := range b.sentences {
			examples = append(examples, example{s.Features, false, cost})
		}
	}
	return examples
}

func product(m sift.Model, f sift.Features) (sum float64) {
	for i, index := range f.Indexes {
		sum += float64(m[index] * f.Values[i])
	}
	return sum
}

// solve minimises |w|²/2 + Σ cost·log(1 + exp(−y·w·x)), by coordinate ascent on its
// dual. The priors are left out, so that they add to the fit and are not undone by it.
func solve(examples []example, size int) sift.Model {
	m, duals := make(sift.Model, size), make([]float64, len(examples))
	random := rand.New(rand.NewPCG(1, 1))
	for range epochs {
		for _, i := range random.Perm(len(examples)) {
			e, sign, square := examples[i], -1.0, 0.0
			if e.wish {
				sign = 1
			}
			for _, x := range e.Values {
				square += float64(x * x)
			}
			// The best dual is cost·σ(t), for the t at which this rising function is 0.
			margin, dual := sign*product(m, e.Features), 0.0
			for low, high := -30.0, 30.0; high-low > 1e-4; {
				t := (low + high) / 2
				dual = e.cost / (1 + math.Exp(-t))
				if t+margin+square*(dual-duals[i]) > 0 {
					high = t
				} else {
					low = t
				}
			}
			for k, index := range e.Indexes {
				m[index] += float32(sign*(dual-duals[i])) * e.Values[k]
			}
			duals[i] = dual
		}
	}
	return m
}
