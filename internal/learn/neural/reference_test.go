package neural

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"stet/internal/learn/neural/neuraltest"
)

// A sample is what sentence-transformers made of a text. See testdata/expected.py.
type sample struct {
	Name, Text string
	IDs        []int32
	Vector     []byte
}

func realModel(t testing.TB) (m *Model, samples []sample, texts []string) {
	m, err := Open(neuraltest.Need(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { m.Close() })
	data, err := os.ReadFile("testdata/expected.jsonl")
	if err != nil || len(data) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	for line := range bytes.Lines(data) {
		var s sample
		if err := json.Unmarshal(line, &s); err != nil {
			t.Fatal(err)
		}
		samples, texts = append(samples, s), append(texts, s.Text)
	}
	return m, samples, texts
}

func TestMatchesTheReference(t *testing.T) {
	m, samples, texts := realModel(t)
	vectors, err := m.Embed(t.Context(), texts, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, s := range samples {
		if ids := m.tokenizer.encode(s.Text); !slices.Equal(ids, s.IDs) {
			t.Errorf("%s: tokens %v, want %v", s.Name, ids, s.IDs)
		}
		want := make([]float32, len(s.Vector)/4)
		decodeFloats(want, s.Vector)
		cosine := dot(vectors[i], want)
		t.Logf("%s: cosine %.7f", s.Name, cosine)
		if cosine < 0.9999 {
			t.Errorf("%s: the vector is not the reference's", s.Name)
		}
	}
}

func BenchmarkEmbed(b *testing.B) {
	m, _, texts := realModel(b)
	for b.Loop() {
		if _, err := m.Embed(b.Context(), texts, nil); err != nil {
			b.Fatal(err)
		}
	}
}
