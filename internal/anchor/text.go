package anchor

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"

	"stet/internal/git"
	"stet/internal/plain"
	"stet/internal/safefile"
)

const (
	maxFileBytes = 2 << 20
	// gram is how many bytes are hashed at once. A shorter anchor is too common to be followed elsewhere.
	gram = 8
)

// A Text is a file in which anchors are looked for. It is read when first needed.
type Text struct {
	finder        *Finder
	path          string
	read          bool
	raw, squeezed []byte
	unknown       bool // it is there, but cannot be searched

	queries int
	grams   *gramSet
	scratch []byte
}

func (f *Finder) newText(name string) *Text {
	return &Text{finder: f, path: filepath.Join(f.store.Root(), name)}
}

func (t *Text) load() {
	if t.read {
		return
	}
	t.read = true
	// A copy of a note quotes its anchor, and a link can give .stet any name.
	if own := t.finder.store.Dir(); safefile.IsLink(own) && safefile.Within(own, t.path) {
		return
	}
	if git.LeadsOut(t.finder.store.Root(), t.path) {
		t.unknown = true
		return
	}
	data, err := safefile.Read(t.path, maxFileBytes)
	// A note quotes its own anchor, and a link can give NOTES.md any name.
	if notes, missing := t.finder.notes(); missing == nil && (err != nil || notes.Size() == int64(len(data))) {
		if info, err := os.Stat(t.path); err == nil && os.SameFile(info, notes) {
			return
		}
	}
	t.unknown = err != nil && safefile.IsFile(t.path)
	if bytes.IndexByte(data[:min(len(data), 1024)], 0) >= 0 {
		text, _, _ := plain.Decode(data) // UTF-16, or else not text
		data = []byte(text)
	}
	t.raw, t.squeezed = data, squeeze(make([]byte, 0, len(data)), data)
}

func isLayout(c byte) bool { return c <= ' ' || c == ',' || c == ';' || c == '"' || c == '\'' }

// squeeze drops what formatters change, so that reformatting loses no anchor.
func squeeze(into, text []byte) []byte {
	for _, c := range text {
		if !isLayout(c) {
			into = append(into, c)
		}
	}
	return into
}

// Has reports whether the text holds an anchor. It is quick for thousands of them.
func (t *Text) Has(anchor []byte) bool {
	t.load()
	if len(t.squeezed) == 0 {
		return false
	}
	t.scratch = squeeze(t.scratch[:0], anchor)
	want := t.scratch
	t.queries++
	if t.queries == 32 { // by now a filter is worth building
		t.grams = new(gramSet)
		for i := 0; i+gram <= len(t.squeezed); i++ {
			t.grams.add(t.squeezed[i:])
		}
	}
	if t.grams != nil && len(want) >= gram && (!t.grams.has(want[len(want)-gram:]) || !t.grams.has(want[(len(want)-gram)/2:]) || !t.grams.has(want)) {
		return false
	}
	return len(want) > 0 && bytes.Contains(t.squeezed, want)
}

// line returns the line on which an anchor starts, or 0.
func (t *Text) line(anchor string) int {
	t.load()
	want := squeeze(nil, []byte(anchor))
	at := bytes.Index(t.squeezed, want)
	if at < 0 || len(want) == 0 {
		return 0
	}
	line := 1
	for _, c := range t.raw {
		if c == '\n' {
			line++
		} else if !isLayout(c) {
			at--
			if at < 0 {
				break
			}
		}
	}
	return line
}

// A gramSet is a Bloom filter for runs of gram bytes. It may wrongly say that it has one, but never that it lacks one.
type gramSet [1 << 12]uint64

func gramOf(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

func slot(b []byte) uint64 { return gramOf(b) * 0x9e3779b97f4a7c15 >> 46 }

func (s *gramSet) add(b []byte) { s[slot(b)/64] |= 1 << (slot(b) % 64) }

func (s *gramSet) has(b []byte) bool { return s[slot(b)/64]&(1<<(slot(b)%64)) != 0 }
