package neural

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// tensors is a safetensors file: the length of a header, the header in JSON, and the numbers.
type tensors struct {
	data   *io.SectionReader
	header map[string]struct {
		Type    string   `json:"dtype"`
		Shape   []int    `json:"shape"`
		Offsets [2]int64 `json:"data_offsets"`
	}
}

func readTensors(file io.ReaderAt, size int64) (*tensors, error) {
	whole := io.NewSectionReader(file, 0, size)
	var length int64
	if err := binary.Read(whole, binary.LittleEndian, &length); err != nil || length < 0 || length > min(size-8, maxJSON) {
		return nil, errors.New("not a safetensors file")
	}
	t := &tensors{data: io.NewSectionReader(file, 8+length, size-8-length)}
	if err := json.NewDecoder(io.LimitReader(whole, length)).Decode(&t.header); err != nil {
		return nil, fmt.Errorf("not a safetensors file: %w", err)
	}
	for _, entry := range t.header {
		if entry.Offsets[1] > t.data.Size() {
			return nil, errors.New("the file is cut short")
		}
	}
	return t, nil
}

// find returns the bytes of a tensor, which must hold float32 in the given shape.
func (t *tensors) find(name string, shape ...int) (*io.SectionReader, error) {
	entry, ok := t.header[name]
	if !ok {
		return nil, fmt.Errorf("it lacks %s", name)
	}
	if entry.Type != "F32" || !slices.Equal(entry.Shape, shape) {
		return nil, fmt.Errorf("%s is %.8q %v, not \"F32\" %v", name, entry.Type, entry.Shape, shape)
	}
	size := int64(4)
	for _, n := range shape {
		size *= int64(n)
	}
	start, end := entry.Offsets[0], entry.Offsets[1]
	if start < 0 || end < start || end-start != size {
		return nil, fmt.Errorf("the size of %s does not fit its shape", name)
	}
	return io.NewSectionReader(t.data, start, size), nil
}

func decodeFloats(into []float32, data []byte) {
	for i := range into {
		into[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
}
