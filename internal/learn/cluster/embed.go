package cluster

import (
	"context"
	"errors"
	"hash/fnv"
	"os"
	"strings"
)

// A Vector is sparse, with one ID for each value, or dense, with no IDs.
type Vector struct {
	IDs    []uint32  `json:"ids,omitempty"`
	Values []float32 `json:"values"`
}

// An Embedder turns shapes into vectors, all sparse or all dense.
type Embedder interface {
	// Stamp differs between embedders whose vectors cannot be compared.
	Stamp() string
	// Embed returns one vector for each shape, in order.
	Embed(ctx context.Context, shapes []string) ([]Vector, error)
}

// NewEmbedder returns the built-in embedder, or, when STET_EMBED_URL is set,
// one that asks that endpoint for STET_EMBED_MODEL. It makes no request.
func NewEmbedder() (Embedder, error) {
	address := strings.TrimSpace(os.Getenv("STET_EMBED_URL"))
	model := strings.TrimSpace(os.Getenv("STET_EMBED_MODEL"))
	switch {
	case address != "":
		return newEndpoint(address, model)
	case model != "":
		return nil, errors.New("STET_EMBED_MODEL is set but STET_EMBED_URL is not; set both, or neither for the built-in embedder")
	}
	return lexical{}, nil
}

// lexical embeds a shape as its words and pairs of words.
type lexical struct{}

func (lexical) Stamp() string { return "built-in" }

func (lexical) Embed(ctx context.Context, shapes []string) ([]Vector, error) {
	out := make([]Vector, len(shapes))
	for i, shape := range shapes {
		out[i] = terms(shape)
	}
	return out, ctx.Err()
}

func wordSet(words string) map[string]bool {
	s := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		s[w] = true
	}
	return s
}

var (
	// Skipped words say nothing, and must not keep two others from being a pair.
	skippedWords = wordSet(`a an the this that these those it it's its them my our your their some any please pls just also
		ok okay hmm oh ah so well cool now really actually maybe quickly and then`)
	// Grammar words count for little alone.
	grammarWords = wordSet(`i i'm i'd i've i'll you you're we we're we've me us they he she is are was were be been being am
		do does did have has had can will should let's to of in on at for from with by as into about or but if
		there there's here that's when all one more up out like think want need yes
		get got make use still other only`)
	negations = wordSet(`not never don't dont doesn't didn't isn't aren't can't cannot won't shouldn't without avoid`)
	variants  = map[string]string{
		"yeah": "yes", "yep": "yes", "yup": "yes", "could": "can", "would": "will", "lets": "let's",
	}
)

const (
	grammarWeight = 0.3
	pairWeight    = 0.6
	fadeAfter     = 8 // each word after so many counts for less
)

// terms weighs a shape's words. A word that is negated is another term, so that
// "don't commit" is far from "commit".
func terms(shape string) Vector {
	var v Vector
	add := func(term string, weight float32) {
		h := fnv.New32a()
		h.Write([]byte(term))
		for i, id := range v.IDs {
			if id == h.Sum32() {
				v.Values[i] = max(v.Values[i], weight)
				return
			}
		}
		v.IDs = append(v.IDs, h.Sum32())
		v.Values = append(v.Values, weight)
	}
	var prev string
	var prevWeight float32
	seen, negated := 0, false
	for w := range strings.FieldsSeq(shape) {
		if usual, ok := variants[w]; ok {
			w = usual
		}
		weight := float32(1)
		switch {
		case isMark(w):
			prev, negated = "", false
			continue
		case skippedWords[w]:
			continue
		case negations[w]:
			w = "not"
			weight = grammarWeight
			negated = true
		case grammarWords[w]:
			weight = grammarWeight
		case negated:
			w = "!" + stem(w)
		default:
			w = stem(w)
		}
		seen++
		weight *= fadeAfter / float32(max(seen, fadeAfter))
		add(w, weight)
		if prev != "" {
			add(prev+" "+w, pairWeight*(weight+prevWeight)/2)
		}
		prev, prevWeight = w, weight
	}
	return v
}

// stem strips the commonest English endings. A stored model holds hashes of these
// stems, so a change here, or to the word lists above, needs a new [version].
// That rebuilds every person's categories and loses the names that a Brain gave
// them, which is why this package keeps a stemmer of its own.
func stem(w string) string {
	if len(w) > 3 && !strings.HasSuffix(w, "ss") {
		w = strings.TrimSuffix(w, "s")
	}
	for _, end := range []string{"ing", "ed", "e"} {
		if s, ok := strings.CutSuffix(w, end); ok && len(s) >= 3 {
			w = s
			break
		}
	}
	if n := len(w); n > 4 && w[n-1] == w[n-2] {
		w = w[:n-1]
	}
	return w
}
