package neural

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/rivo/uniseg"
)

// A charmap is SentencePiece's table of characters to replace, such as "Ａ" by "A":
// a double-array trie whose values are offsets into strings that end in NUL.
type charmap struct{ trie, replacements []byte }

func newCharmap(data []byte) (charmap, error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return charmap{}, errors.New("its table of characters is cut short")
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return charmap{data[4:end], data[end:]}, nil
}

// normalize replaces characters as Hugging Face's tokenizers do: a short grapheme
// as a whole if the table has it, and otherwise each character alone.
func (c charmap) normalize(text string) string {
	const shortGrapheme = 5 // bytes
	var out strings.Builder
	for state := -1; text != ""; {
		var grapheme string
		grapheme, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		if to, ok := c.find(grapheme); ok && len(grapheme) <= shortGrapheme {
			out.Write(to)
			continue
		}
		for _, r := range grapheme {
			if to, ok := c.find(string(r)); ok {
				out.Write(to)
			} else {
				out.WriteRune(r)
			}
		}
	}
	return out.String()
}

// find returns the replacement for the shortest prefix of key that has one.
func (c charmap) find(key string) (replacement []byte, ok bool) {
	const labelBits, hasValue, valueBits = 1<<31 | 0xff, 1 << 8, 1<<31 - 1
	children := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	at := children(c.unit(0))
	for i := 0; i < len(key) && key[i] != 0; i++ {
		at ^= uint32(key[i])
		unit := c.unit(at)
		if unit&labelBits != uint32(key[i]) {
			break
		}
		at ^= children(unit)
		if unit&hasValue != 0 {
			start := min(int(c.unit(at)&valueBits), len(c.replacements))
			replacement, _, ok = bytes.Cut(c.replacements[start:], []byte{0})
			return replacement, ok
		}
	}
	return nil, false
}

// unit returns a cell of the trie. One past the end is 0, which matches no key.
func (c charmap) unit(i uint32) uint32 {
	if int64(i) >= int64(len(c.trie)/4) {
		return 0
	}
	return binary.LittleEndian.Uint32(c.trie[4*i:])
}
