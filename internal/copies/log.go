package copies

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"stet/internal/safefile"
)

// The log has a line of JSON for each copy. A write appends to it, and a review replaces it.
const (
	logName     = "log"
	maxLogBytes = 512 << 20
	smallLog    = 256 << 10
)

type logLine struct {
	Copy
	// Write marks a line that a write appended. Its Seen also holds for the other copies in its place.
	Write bool `json:"write,omitempty"`
}

// readLog passes over a line that a killed writer cut short.
func readLog(dir string) ([]*Copy, error) {
	data, err := safefile.ReadOwn(filepath.Join(dir, logName), maxLogBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []*Copy
	seen := map[Place]fileState{}
	for text := range bytes.Lines(data) {
		var l logLine
		if json.Unmarshal(text, &l) != nil || !filepath.IsLocal(filepath.Join(l.Dir, l.File)) {
			continue
		}
		all = append(all, &l.Copy)
		if l.Write {
			seen[l.Place] = l.Seen
		}
	}
	for _, c := range all {
		if s, ok := seen[c.Place]; ok {
			c.Seen = s
		}
	}
	return latest(all), nil
}

// latest keeps the last copy of each entry, in the position of its first.
func latest(all []*Copy) (kept []*Copy) {
	const remembered = 16
	merge := func(older, newer []string) []string {
		both := slices.Concat(older, newer)
		return slices.Delete(both, 1, max(1, len(both)-remembered)) // the first is the likeliest to be committed
	}
	at := map[key]int{}
	for _, c := range all {
		i, ok := at[c.key()]
		if !ok {
			at[c.key()] = len(kept)
			kept = append(kept, c)
			continue
		}
		if len(c.Earlier) > 0 {
			c.Earlier = merge(kept[i].Earlier, c.Earlier)
			c.Before = merge(kept[i].Before, c.Before)
		}
		kept[i] = c
	}
	return kept
}

func (k *Keeper) load() (err error) {
	if !k.loaded {
		k.copies, err = readLog(k.dir)
		k.loaded = err == nil
	}
	return err
}

func encode(lines []logLine) ([]byte, error) {
	var b bytes.Buffer
	b.WriteByte('\n') // which ends a line that was cut short
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	for _, l := range lines {
		if err := enc.Encode(l); err != nil {
			return nil, err
		}
	}
	return b.Bytes(), nil
}

// appendLog adds lines to the log, and reports whether its size has passed a power of two.
func (k *Keeper) appendLog(lines []logLine) (doubled bool, err error) {
	data, err := encode(lines)
	if err != nil {
		return false, err
	}
	f, err := safefile.OpenToAppend(filepath.Join(k.dir, logName))
	if err != nil {
		return false, err
	}
	k.loaded, k.stamps = false, nil
	if info, err := f.Stat(); err == nil && info.Size() > smallLog {
		size := uint64(info.Size())
		doubled = bits.Len64(size+uint64(len(data))) > bits.Len64(size)
	}
	_, err = f.Write(data)
	return doubled, errors.Join(err, f.Close())
}

func (k *Keeper) saveLog() error {
	path := filepath.Join(k.dir, logName)
	var lines []logLine
	for _, c := range k.copies {
		if c.State != dropped {
			lines = append(lines, logLine{Copy: *c})
		}
	}
	if len(lines) == 0 {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := encode(lines)
	if err != nil {
		return err
	}
	safefile.Sweep(k.dir)
	return safefile.WriteOwn(path, data, 0o600)
}

// digest names a file's text, whichever line ends git has given it.
func digest(data []byte) string {
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(data, []byte("\r"), nil)
	}
	return strconv.Itoa(len(data)) + "-" + strconv.FormatUint(uint64(crc32.ChecksumIEEE(data)), 36)
}
