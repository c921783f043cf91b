package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

const (
	maxVocabulary = 4000
	// A term too rare for the vocabulary is most likely the subject. It still
	// lengthens its vector, or one known word would make any text close.
	rareWeight = 0.75
	// Not all of the mean is removed, so that a history of one habit keeps it.
	meanShare = 0.9
)

// A Space is the frozen frame in which vectors are compared: a vocabulary for
// sparse vectors, or, for dense ones, the direction that all texts share.
type Space struct {
	Vocabulary []uint32  `json:"vocabulary,omitempty"` // ascending
	Mean       []float32 `json:"mean,omitempty"`
}

func (s Space) size() int { return len(s.Vocabulary) + len(s.Mean) }

func newSpace(vectors []Vector) Space {
	var s Space
	counts := map[uint32]int{}
	for _, v := range vectors {
		for _, id := range v.IDs {
			counts[id]++
		}
		if length := norm(v.Values); v.IDs == nil && length > 0 {
			if s.Mean == nil {
				s.Mean = make([]float32, len(v.Values))
			}
			for i := range min(len(s.Mean), len(v.Values)) { // project refuses another size
				s.Mean[i] += float32(meanShare * float64(v.Values[i]) / length / float64(len(vectors)))
			}
		}
	}
	maps.DeleteFunc(counts, func(_ uint32, n int) bool { return n < 3 })
	ids := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	s.Vocabulary = ids[:min(len(ids), maxVocabulary)]
	slices.Sort(s.Vocabulary)
	return s
}

// project returns v in the space, at most of length one, with IDs as axes.
func (s Space) project(v Vector) (Vector, error) {
	var p Vector
	length := norm(v.Values)
	if length == 0 {
		return p, nil
	}
	if v.IDs == nil {
		if len(v.Values) != len(s.Mean) {
			return p, fmt.Errorf("%w: its vectors had %d dimensions and now have %d", errStale, len(s.Mean), len(v.Values))
		}
		p.Values = make([]float32, len(v.Values))
		for i, x := range v.Values {
			p.Values[i] = float32(float64(x)/length) - s.Mean[i]
		}
		scale(p.Values, norm(p.Values))
		return p, nil
	}
	var rare float64
	for i, id := range v.IDs {
		if axis, ok := slices.BinarySearch(s.Vocabulary, id); ok {
			p.IDs = append(p.IDs, uint32(axis))
			p.Values = append(p.Values, v.Values[i])
		} else {
			rare = math.Hypot(rare, rareWeight*float64(v.Values[i]))
		}
	}
	scale(p.Values, math.Hypot(norm(p.Values), rare))
	return p, nil
}

func norm(values []float32) float64 {
	var sum float64
	for _, x := range values {
		sum += float64(x) * float64(x)
	}
	return math.Sqrt(sum)
}

func scale(values []float32, length float64) {
	if length > 0 {
		for i, x := range values {
			values[i] = float32(float64(x) / length)
		}
	}
}

func (v Vector) axis(i int) int {
	if v.IDs == nil {
		return i
	}
	return int(v.IDs[i])
}

// dot multiplies a projected vector by one that has every axis.
func (v Vector) dot(dense []float32) (sum float32) {
	if v.IDs == nil {
		for i, x := range v.Values {
			sum += x * dense[i]
		}
		return sum
	}
	for i, axis := range v.IDs {
		sum += v.Values[i] * dense[axis]
	}
	return sum
}

// dense spells out every axis of a projected vector.
func (v Vector) dense(size int) []float32 {
	out := make([]float32, size)
	for i, x := range v.Values {
		out[v.axis(i)] = x
	}
	return out
}
