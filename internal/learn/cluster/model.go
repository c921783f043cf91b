package cluster

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
)

const (
	// version changes with anything that could move a text: shapes, terms or thresholds.
	version   = 1
	maxSample = 4000 // texts that a model is fitted on
	batchSize = 256  // texts embedded between reports of progress
)

// errStale means that a model must be built again before texts can join it.
var errStale = errors.New("the categories are damaged or were built with another embedder")

// A Model is a frozen vocabulary and the centres of the categories in it.
type Model struct {
	Stamp   string   `json:"stamp"` // the embedder and the pipeline's version
	Space   Space    `json:"space"`
	Centres []Vector `json:"centres"`
	Sum     uint32   `json:"sum"` // of Space and Centres
}

// A Member is a text's place in a model.
type Member struct {
	Category  int     // -1 if the text is close to none
	Closeness float32 // the cosine to the category's centre, or 0
}

func stamp(e Embedder) string { return fmt.Sprintf("%s, pipeline %d", e.Stamp(), version) }

// Build finds the categories in texts, or in a sample if they are many, and
// numbers them from the largest. Progress, which may be nil, counts the sample.
func Build(ctx context.Context, e Embedder, texts []string, progress func(done, total int)) (*Model, error) {
	order := rand.New(rand.NewPCG(1, 2)).Perm(len(texts))
	sample := make([]string, min(len(texts), maxSample))
	for i := range sample {
		sample[i] = texts[order[i]]
	}
	var points []Vector
	err := embed(ctx, e, sample, progress, func(_ int, v Vector) error {
		points = append(points, v)
		return nil
	})
	if err != nil {
		return nil, err
	}
	m := &Model{Stamp: stamp(e), Space: newSpace(points)}
	for i, v := range points {
		if points[i], err = m.Space.project(v); err != nil {
			return nil, err
		}
	}
	if m.Centres, err = fit(ctx, points, m.Space.size()); err != nil {
		return nil, err
	}
	m.Sum = m.checksum()
	return m, nil
}

// embed hands use the vector of each text that has a shape, a batch at a time.
func embed(ctx context.Context, e Embedder, texts []string, progress func(done, total int), use func(int, Vector) error) error {
	for start := 0; start < len(texts); start += batchSize {
		if err := ctx.Err(); err != nil {
			return err
		}
		end := min(start+batchSize, len(texts))
		var shapes []string
		var at []int
		for i := start; i < end; i++ {
			if shape := shapeOf(texts[i]); shape != "" {
				shapes = append(shapes, shape)
				at = append(at, i)
			}
		}
		vectors, err := e.Embed(ctx, shapes)
		if err != nil {
			return err
		}
		if len(vectors) != len(shapes) {
			return fmt.Errorf("the embedder gave %d vectors for %d texts", len(vectors), len(shapes))
		}
		for i, v := range vectors {
			if err := use(at[i], v); err != nil {
				return err
			}
		}
		if progress != nil {
			progress(end, len(texts))
		}
	}
	return nil
}

// Len is the number of categories.
func (m *Model) Len() int {
	if m == nil {
		return 0
	}
	return len(m.Centres)
}

// Fits reports whether m is whole, and was built with e by this pipeline.
func (m *Model) Fits(e Embedder) bool {
	return m != nil && m.Stamp == stamp(e) && m.Sum == m.checksum()
}

func (m *Model) checksum() uint32 {
	h := crc32.NewIEEE()
	for _, v := range append([]Vector{{m.Space.Vocabulary, m.Space.Mean}}, m.Centres...) {
		for _, part := range []any{[]uint32{uint32(len(v.IDs)), uint32(len(v.Values))}, v.IDs, v.Values} {
			_ = binary.Write(h, binary.LittleEndian, part) // fixed sizes, into a hash
		}
	}
	return h.Sum32()
}

// Join places each text against the frozen centres. The error is errStale
// if m does not fit e, or the size of e's vectors has changed.
func (m *Model) Join(ctx context.Context, e Embedder, texts []string) ([]Member, error) {
	if !m.Fits(e) {
		return nil, errStale
	}
	members := make([]Member, len(texts))
	for i := range members {
		members[i].Category = -1
	}
	if m.Len() == 0 {
		return members, nil
	}
	centres := make([][]float32, m.Len())
	for i, c := range m.Centres {
		centres[i] = c.dense(m.Space.size())
	}
	err := embed(ctx, e, texts, nil, func(i int, v Vector) error {
		p, err := m.Space.project(v)
		members[i] = nearest(p, centres)
		return err
	})
	if err != nil {
		return nil, err
	}
	return members, nil
}
