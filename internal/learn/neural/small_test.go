package neural

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// These tests use a small model of random weights, so they need no download.

const (
	smallLimit  = 40
	smallConfig = `{"model_type":"bert","hidden_act":"gelu","hidden_size":32,"intermediate_size":48,"num_attention_heads":2,
		"num_hidden_layers":1,"vocab_size":9,"max_position_embeddings":40,"type_vocab_size":2,"layer_norm_eps":1e-12}`
	smallTokenizer = `{"added_tokens":[{"id":0,"content":"<s>"},{"id":1,"content":"</s>"}],
		"normalizer":{"type":"Precompiled","precompiled_charsmap":"AAAAAA=="},"model":{"type":"Unigram","unk_id":2,
		"vocab":[["<s>",0],["</s>",0],["<unk>",0],["▁",-1],["a",-2],["b",-2],["▁a",-2],["ab",-5],["bb",-1]]}}`
)

func smallWeights() []byte {
	shapes := map[string][]int{
		"embeddings.word_embeddings.weight":       {9, 32},
		"embeddings.position_embeddings.weight":   {smallLimit, 32},
		"embeddings.token_type_embeddings.weight": {2, 32},
		"embeddings.LayerNorm.weight":             {32},
		"embeddings.LayerNorm.bias":               {32},
	}
	for name, shape := range map[string][]int{
		"attention.self.query": {32, 32}, "attention.self.key": {32, 32}, "attention.self.value": {32, 32},
		"attention.output.dense": {32, 32}, "attention.output.LayerNorm": {32},
		"intermediate.dense": {48, 32}, "output.dense": {32, 48}, "output.LayerNorm": {32},
	} {
		shapes["encoder.layer.0."+name+".weight"], shapes["encoder.layer.0."+name+".bias"] = shape, shape[:1]
	}
	header, size := map[string]any{}, 0
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		length := 4
		for _, n := range shapes[name] {
			length *= n
		}
		header[name] = map[string]any{"dtype": "F32", "shape": shapes[name], "data_offsets": []int{size, size + length}}
		size += length
	}
	text, _ := json.Marshal(header)
	file, _ := binary.Append(withLength(text), binary.LittleEndian, noise(rand.New(rand.NewPCG(1, 2)), size/4))
	return file
}

func withLength(header []byte) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
}

// openSmall opens the small model, with the first old in one of its files replaced.
func openSmall(t *testing.T, file, old, replacement string) (*Model, error) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		configFile: smallConfig, lengthFile: `{"max_seq_length":40}`, tokenizerFile: smallTokenizer, weightsFile: string(smallWeights()),
	} {
		if name == file {
			text = strings.Replace(text, old, replacement, 1)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	m, err := Open(dir)
	if err == nil {
		t.Cleanup(func() { m.Close() })
	}
	return m, err
}

func small(t *testing.T) *Model {
	m, err := openSmall(t, "", "", "")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func TestSplitsIntoLikeliestPieces(t *testing.T) {
	tokenizer := small(t).tokenizer
	for text, want := range map[string][]int32{
		"":                        {0, 1},
		"abb\n b":                 {0, 6, 8, 3, 5, 1},
		"a??b":                    {0, 6, 2, 5, 1},
		"a</s>a":                  {0, 6, 1, 6, 1},
		"\xffa":                   {0, 3, 2, 4, 1},
		strings.Repeat("a ", 1e6): slices.Concat([]int32{0}, slices.Repeat([]int32{6}, smallLimit-2), []int32{1}),
	} {
		if got := tokenizer.encode(text); !slices.Equal(got, want) {
			t.Errorf("%.20q gave %v, want %v", text, got, want)
		}
	}
}

// Stored vectors are compared with new ones, so a text's neighbours must not change a bit of it.
func TestVectorDependsOnlyOnItsText(t *testing.T) {
	m := small(t)
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching(`[ab ?]{0,80}`), 0, 120).Draw(t, "texts")
		done := 0
		together, err := m.Embed(t.Context(), texts, func(n int) { done = n })
		if err != nil || done != len(texts) {
			t.Fatalf("%d done: %v", done, err)
		}
		for i, vector := range together {
			alone, err := m.Embed(t.Context(), texts[i:i+1], nil)
			if err != nil || !slices.Equal(alone[0], vector) || math.Abs(dot(vector, vector)-1) > 1e-5 {
				t.Fatalf("%q gave %v, and alone %v: %v", texts[i], vector, alone, err)
			}
		}
	})
}

func TestEmbedStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	texts, done := make([]string, 100_000), 0
	_, err := small(t).Embed(ctx, texts, func(n int) {
		done = n
		cancel()
	})
	if !errors.Is(err, context.Canceled) || done == len(texts) {
		t.Errorf("%d done: %v", done, err)
	}
}

func TestBadModelIsRefused(t *testing.T) {
	weights := string(smallWeights())
	lastNumber := weights[len(weights)-4:]
	for _, c := range []struct{ file, old, replacement, want string }{
		{configFile, `"bert"`, `"mpnet"`, `is "mpnet"`},
		{configFile, `heads":2`, `heads":0`, "out of range"},
		{configFile, `heads":2`, `heads":4`, "multiples of 16"},
		{configFile, `layers":1`, `layers":2`, "lacks encoder.layer.1"},
		{configFile, `48`, `64`, "[48 32], not"},
		{lengthFile, `40`, `41`, "from 3 to 40"},
		{tokenizerFile, `}}`, ``, "tokenizer.json: unexpected end"},
		{tokenizerFile, `unk_id":2`, `unk_id":9`, "unk_id"},
		{tokenizerFile, `Unigram`, `WordPiece`, "only a SentencePiece"},
		{tokenizerFile, `["a",-2]`, `["a"]`, "entry 4"},
		{tokenizerFile, `["a",-2]`, `["c",-2],["a",-2]`, "token 9"},
		{weightsFile, weights, "version https://git-lfs", "not a safetensors file"},
		{weightsFile, lastNumber, "", "cut short"},
		{weightsFile, lastNumber, "\xff\xff\xff\xff", "damaged"},
		{weightsFile, "F32", "F16", `is "F16"`},
	} {
		m, err := openSmall(t, c.file, c.old, c.replacement)
		if err == nil {
			_, err = m.Embed(t.Context(), []string{"abb"}, nil)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestIDFollowsTheContents(t *testing.T) {
	weights := string(smallWeights())
	other, err := openSmall(t, weightsFile, weights[len(weights)-4:], "\x00\x00\x00\x00")
	if err != nil {
		t.Fatal(err)
	}
	if id := small(t).ID(); id != small(t).ID() || id == other.ID() {
		t.Errorf("IDs: %s, %s, and with other weights %s", id, small(t).ID(), other.ID())
	}
}

func FuzzTokenizer(f *testing.F) {
	f.Add(smallTokenizer, []byte{}, "ab <s>▁▁é\xff👍🏽")
	// A table that replaces "a" by "bb": the root, then the node of "a", then its value.
	f.Add(smallTokenizer, []byte("\x0c\x00\x00\x00"+"\x00\x80\x01\x00"+"a\x0d\x00\x00"+"\x00\x00\x00\x80"+"bb\x00"), "a ab")
	f.Fuzz(func(t *testing.T, description string, table []byte, text string) {
		var file tokenizerJSON
		if json.Unmarshal([]byte(description), &file) != nil {
			return
		}
		if len(table) > 0 {
			file.Normalizer.Charmap = table
		}
		tokenizer, err := newTokenizer(&file, smallLimit)
		if err != nil {
			return
		}
		ids := tokenizer.encode(text)
		if len(ids) < 2 || len(ids) > smallLimit || ids[0] != tokenizer.first || ids[len(ids)-1] != tokenizer.last ||
			slices.Min(ids) < 0 || int(slices.Max(ids)) >= len(tokenizer.scores) {
			t.Errorf("got %v", ids)
		}
	})
}

func FuzzTensors(f *testing.F) {
	f.Add(append(withLength([]byte(`{"__metadata__":{"format":"pt"},"a":{"dtype":"F32","shape":[2,1],"data_offsets":[0,8]}}`)), "12345678"...))
	f.Fuzz(func(t *testing.T, file []byte) {
		tensors, err := readTensors(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			return
		}
		for name, entry := range tensors.header {
			section, err := tensors.find(name, entry.Shape...)
			if err != nil {
				continue
			}
			if data, err := io.ReadAll(section); err != nil || int64(len(data)) != section.Size() {
				t.Errorf("%s has %d bytes of %d: %v", name, len(data), section.Size(), err)
			}
		}
	})
}
