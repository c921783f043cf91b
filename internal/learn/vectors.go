package learn

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"stet/internal/learn/neural"
	"stet/internal/safefile"
)

// A vectorCache embeds each sentence once, and opens the model only if one is new.
//
// Its file is a line with the model's stamp, its id and the vectors' length, then for each
// sentence a digest and a byte for each dimension. It grows a batch at a time,
// so a run that is stopped keeps what it did.
type vectorCache struct {
	ctx  context.Context
	run  *run
	path string

	id       string
	known    map[sentenceKey][]byte
	embedded int
}

type sentenceKey [12]byte

func keyOfSentence(text string) sentenceKey {
	sum := sha256.Sum256([]byte(text))
	return sentenceKey(sum[:len(sentenceKey{})])
}

func (c *vectorCache) ID() string { return c.id }

func (c *vectorCache) Embed(texts []string) ([][]float32, error) {
	whole := c.load()
	var fresh []string
	for _, text := range texts {
		if _, ok := c.known[keyOfSentence(text)]; !ok {
			c.known[keyOfSentence(text)] = nil
			fresh = append(fresh, text)
		}
	}
	if len(fresh) > 0 {
		if err := c.add(fresh, whole); err != nil {
			return nil, err
		}
	}
	vectors, unpacked := make([][]float32, len(texts)), map[sentenceKey][]float32{}
	for i, text := range texts {
		key := keyOfSentence(text)
		if unpacked[key] == nil {
			unpacked[key] = unpack(c.known[key])
		}
		vectors[i] = unpacked[key]
	}
	return vectors, nil
}

// load fills c.known from the file, and returns the file's valid bytes. That leaves out a record that
// was cut short, and the whole file if another model wrote it.
func (c *vectorCache) load() (whole []byte) {
	c.known = map[sentenceKey][]byte{}
	data, _ := safefile.Read(c.path, 1<<31-1) // what cannot be read is embedded again
	header, records, _ := bytes.Cut(data, []byte("\n"))
	var stamp string
	var dimensions int
	if _, err := fmt.Sscan(string(header), &stamp, &c.id, &dimensions); err != nil || stamp != modelStamp(c.run.ModelDir) || dimensions < 1 || dimensions > 1<<16 {
		return nil
	}
	size := len(sentenceKey{}) + dimensions
	for ; len(records) >= size; records = records[size:] {
		c.known[sentenceKey(records)] = records[len(sentenceKey{}):size]
	}
	return data[:len(data)-len(records)]
}

func (c *vectorCache) add(texts []string, whole []byte) error {
	const batchSize = 512
	model, err := neural.Open(c.run.ModelDir)
	if err != nil {
		return fmt.Errorf("%w; to go without the sentence model: stet learn --neural=false", err)
	}
	defer model.Close()
	c.id = model.ID()
	size := int64(len(whole))
	for batch := range slices.Chunk(texts, batchSize) {
		vectors, err := model.Embed(c.ctx, batch, func(done int) { c.run.Progress("embedding sentences", c.embedded+done, len(texts)) })
		if err != nil {
			return err
		}
		var records []byte
		if size == 0 {
			records = fmt.Appendln(nil, modelStamp(c.run.ModelDir), c.id, len(vectors[0]))
		}
		for i, vector := range vectors {
			key := keyOfSentence(batch[i])
			c.known[key] = pack(vector)
			records = append(append(records, key[:]...), c.known[key]...)
		}
		if err := c.writeAt(size, records); err != nil {
			return err
		}
		size += int64(len(records))
		c.embedded += len(batch)
	}
	return nil
}

// writeAt makes records the end of the file. The run holds the lock.
func (c *vectorCache) writeAt(offset int64, records []byte) error {
	if c.run.DryRun {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(c.path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Truncate(offset); err != nil {
		return err
	}
	_, err = f.WriteAt(records, offset)
	return err
}

// pack keeps a unit vector's direction, in a byte for each dimension.
func pack(vector []float32) []byte {
	largest := max(slices.Max(vector), -slices.Min(vector))
	packed := make([]byte, len(vector))
	for i, x := range vector {
		packed[i] = byte(int8(math.Round(float64(127 * x / largest))))
	}
	return packed
}

func unpack(packed []byte) []float32 {
	squares := 0.0
	for _, b := range packed {
		squares += float64(int8(b)) * float64(int8(b))
	}
	vector := make([]float32, len(packed))
	for i, b := range packed {
		vector[i] = float32(float64(int8(b)) / math.Sqrt(max(squares, 1)))
	}
	return vector
}
