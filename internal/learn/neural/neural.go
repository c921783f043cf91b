// Package neural turns sentences into vectors with a BERT model, inside the process.
//
// Start with [Installed], then [Open] and [Model.Embed]. Only [Fetch] uses the
// network. Nothing is loaded until Open is called.
package neural

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"stet/internal/safefile"
)

// The files of a model, as sentence-transformers saves them.
const (
	configFile    = "config.json"
	lengthFile    = "sentence_bert_config.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
)

const (
	maxJSON = 64 << 20
	// batchTokens is enough to pay for reading the weights, and few enough to stay in the cache.
	batchTokens = 256
	maxWorkers  = 16 // each holds a few megabytes
)

// A Model is an open sentence model. It is safe for concurrent use.
type Model struct {
	id, dir   string
	tokenizer *tokenizer
	encoder   *encoder
	weights   io.Closer
}

// Open loads the model in dir, all but its word vectors, which are read as they are needed.
func Open(dir string) (*Model, error) {
	m, err := open(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot use the model in %s: %w; %s", dir, err, fixHint(dir))
	}
	return m, nil
}

func open(dir string) (*Model, error) {
	var (
		shape  config
		tokens tokenizerJSON
		digest = sha256.New()
	)
	for _, part := range []struct {
		name string
		into any
	}{{configFile, &shape}, {lengthFile, &shape}, {tokenizerFile, &tokens}} {
		data, err := safefile.Read(filepath.Join(dir, part.name), maxJSON)
		if err == nil {
			err = json.Unmarshal(data, part.into)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", part.name, safefile.Cause(err))
		}
		digest.Write(data)
	}
	if err := shape.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", configFile, err)
	}
	tokenizer, err := newTokenizer(&tokens, shape.MaxTokens)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", tokenizerFile, err)
	}
	file, info, err := safefile.Open(filepath.Join(dir, weightsFile), 1<<40)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", weightsFile, safefile.Cause(err))
	}
	encoder, err := loadEncoder(file, info.Size(), shape, digest)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", weightsFile, err)
	}
	return &Model{fmt.Sprintf("bert-%x", digest.Sum(nil)[:8]), dir, tokenizer, encoder, file}, nil
}

// ID names the model by its contents. Vectors can be compared only if their IDs are equal.
func (m *Model) ID() string { return m.id }

// Close releases the file of weights.
func (m *Model) Close() error { return m.weights.Close() }

// Embed returns a unit vector for each text: the mean over its tokens, of which
// those past the model's limit are dropped. A text's vector does not depend on the
// other texts. If progress is not nil it is told, one call at a time, how many are done.
func (m *Model) Embed(ctx context.Context, texts []string, progress func(done int)) ([][]float32, error) {
	var (
		vectors    = make([][]float32, len(texts))
		mu         sync.Mutex
		next, done int
	)
	take := func() (first int, batch [][]int32) {
		mu.Lock()
		defer mu.Unlock()
		first = next
		for tokens := 0; next < len(texts) && tokens < batchTokens; next++ {
			ids := m.tokenizer.encode(texts[next])
			batch = append(batch, ids)
			tokens += len(ids)
		}
		return first, batch
	}
	report := func(count int) {
		mu.Lock()
		defer mu.Unlock()
		done += count
		if progress != nil {
			progress(done)
		}
	}
	workers, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() error {
			var work workspace
			for ctx.Err() == nil {
				first, batch := take()
				if len(batch) == 0 {
					return nil
				}
				if err := m.encoder.embed(&work, batch, vectors[first:]); err != nil {
					return fmt.Errorf("%s: %w; %s", weightsFile, err, fixHint(m.dir))
				}
				report(len(batch))
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	return vectors, nil
}
