package moments

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math"
	"os"

	"stet/internal/learn/history"
	"stet/internal/safefile"
)

// A header is the second line of the file. The first holds the checksum of the rest. After the header
// come Count moments, a line each, and then their copies from resumed conversations. A copy takes over
// if its moment disappears from the first file.
type header struct {
	Reader string // the history.Version that read Files
	Stamp  string
	Count  int
	Files  []history.FileSummary
}

func checksumLine(rest []byte) []byte {
	return fmt.Appendf(nil, `{"Format":1,"CRC":"%08x"}`, crc32.ChecksumIEEE(rest))
}

// load returns the stored moments, undecoded. If the file is damaged it says
// how, and returns an empty store.
func load(path string) (s *Store, damage error) {
	data, err := safefile.Read(path, math.MaxInt32)
	if errors.Is(err, fs.ErrNotExist) {
		return &Store{}, nil
	} else if err != nil {
		return &Store{}, err
	}
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	if !bytes.Equal(first, checksumLine(rest)) {
		return &Store{}, errors.New("its checksum is wrong")
	}
	second, body, _ := bytes.Cut(rest, []byte("\n"))
	s = &Store{body: body}
	if err := json.Unmarshal(second, &s.header); err != nil {
		return &Store{}, err
	}
	return s, nil
}

// decodeTurns decodes the first count lines.
func decodeTurns(body []byte, count int) ([]history.Turn, error) {
	turns := make([]history.Turn, 0, count)
	for line := range bytes.Lines(body) {
		if len(turns) == count {
			break
		}
		var t history.Turn
		if err := json.Unmarshal(line, &t); err != nil {
			return nil, fmt.Errorf("reading the store of moments: %w", err)
		}
		turns = append(turns, t)
	}
	return turns, nil
}

// save writes the store. The caller holds the lock.
func (s *Store) save(path string) error {
	start := len(checksumLine(nil)) + 1
	out := bytes.NewBuffer(bytes.Repeat([]byte("\n"), start))
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(s.header); err != nil {
		return err
	}
	for i := range s.turns {
		if err := enc.Encode(&s.turns[i]); err != nil {
			return err
		}
	}
	data := out.Bytes()
	copy(data, checksumLine(data[start:]))
	_ = os.Chmod(path, 0o600) // a write keeps the mode that it finds
	return safefile.Write(path, data, 0o600)
}
