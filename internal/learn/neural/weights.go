package neural

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// config is the shape of a model.
type config struct {
	Type       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	Layers     int     `json:"num_hidden_layers"`
	Words      int     `json:"vocab_size"`
	Positions  int     `json:"max_position_embeddings"`
	Segments   int     `json:"type_vocab_size"`
	Epsilon    float32 `json:"layer_norm_eps"`
	MaxTokens  int     `json:"max_seq_length"`
}

func (c config) check() error {
	sizes := []int{c.Width, c.Inner, c.Heads, c.Layers, c.Words, c.Positions, c.Segments}
	switch {
	case c.Type != "bert" || c.Activation != "gelu":
		return fmt.Errorf(`the model is %.40q with %.40q, and stet runs only "bert" with "gelu"`, c.Type, c.Activation)
	case slices.Min(sizes) < 1 || slices.Max(sizes) > 1<<24:
		return errors.New("a size is missing or out of range")
	case c.Width%(c.Heads*tileColumns) != 0 || c.Inner%tileColumns != 0:
		return fmt.Errorf("the sizes of a head and of the inner layer must be multiples of %d", tileColumns)
	case c.MaxTokens < 3 || c.MaxTokens > c.Positions:
		return fmt.Errorf("max_seq_length in %s must be from 3 to %d", lengthFile, c.Positions)
	}
	return nil
}

// An encoder holds the weights of a BERT model.
type encoder struct {
	config
	words               *io.SectionReader // the word vectors are four fifths of the file, so they are read as needed
	positions, segments []float32
	inputNorm           norm
	layers              []layer
}

type layer struct {
	query, key, value, attentionOutput, expand, shrink linear
	attentionNorm, outputNorm                          norm
}

// loadEncoder reads the weights, and copies what it reads to digest.
func loadEncoder(file io.ReaderAt, size int64, c config, digest io.Writer) (*encoder, error) {
	t, err := readTensors(file, size)
	if err != nil {
		return nil, err
	}
	words, err := t.find("embeddings.word_embeddings.weight", c.Words, c.Width)
	if err != nil {
		return nil, err
	}
	l := &loader{tensors: t, digest: digest}
	e := &encoder{
		config:    c,
		words:     words,
		positions: l.floats("embeddings.position_embeddings.weight", c.Positions, c.Width),
		segments:  l.floats("embeddings.token_type_embeddings.weight", c.Segments, c.Width),
		inputNorm: l.norm("embeddings.LayerNorm", c),
	}
	for i := 0; i < c.Layers && l.err == nil; i++ {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		e.layers = append(e.layers, layer{
			query:           l.linear(name+"attention.self.query", c.Width, c.Width),
			key:             l.linear(name+"attention.self.key", c.Width, c.Width),
			value:           l.linear(name+"attention.self.value", c.Width, c.Width),
			attentionOutput: l.linear(name+"attention.output.dense", c.Width, c.Width),
			attentionNorm:   l.norm(name+"attention.output.LayerNorm", c),
			expand:          l.linear(name+"intermediate.dense", c.Width, c.Inner),
			shrink:          l.linear(name+"output.dense", c.Inner, c.Width),
			outputNorm:      l.norm(name+"output.LayerNorm", c),
		})
	}
	return e, l.err
}

// A loader reads tensors until one fails, and keeps that error.
type loader struct {
	tensors *tensors
	digest  io.Writer
	buffer  []byte
	err     error
}

func (l *loader) floats(name string, shape ...int) []float32 {
	if l.err != nil {
		return nil
	}
	section, err := l.tensors.find(name, shape...)
	if err == nil {
		l.buffer = sized(l.buffer, int(section.Size()))
		_, err = io.ReadFull(io.TeeReader(section, l.digest), l.buffer)
	}
	if err != nil {
		l.err = err
		return nil
	}
	values := make([]float32, len(l.buffer)/4)
	decodeFloats(values, l.buffer)
	return values
}

func (l *loader) norm(name string, c config) norm {
	return norm{l.floats(name+".weight", c.Width), l.floats(name+".bias", c.Width), c.Epsilon}
}

func (l *loader) linear(name string, in, out int) linear {
	weights, bias := l.floats(name+".weight", out, in), l.floats(name+".bias", out)
	if l.err != nil {
		return linear{}
	}
	return linear{in, out, pack(nil, matrix{weights, in}, out, in), bias}
}

// sized returns a slice of length n, which is s itself if that has the room.
func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
