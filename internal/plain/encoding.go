package plain

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ErrBinary reports bytes that are not text in any encoding that [Decode] knows.
var ErrBinary = errors.New("it holds NUL bytes, so it is UTF-16 with no byte-order mark, or not text; save it as UTF-8")

// An Encoding is how a file was saved. The zero value is plain UTF-8.
type Encoding int

const (
	utf8Plain Encoding = iota
	utf8Marked
	utf16Little
	utf16Big
)

var marks = [...]string{utf8Marked: "\xef\xbb\xbf", utf16Little: "\xff\xfe", utf16Big: "\xfe\xff"}

// Decode removes a byte-order mark and converts UTF-16. Other bytes pass
// unchanged, so that [Encoding.Encode] restores them; see [Repair].
func Decode(data []byte) (string, Encoding, error) {
	enc := utf8Plain
	for e := utf8Marked; e <= utf16Big; e++ {
		if rest, ok := bytes.CutPrefix(data, []byte(marks[e])); ok {
			enc, data = e, rest
			break
		}
	}
	var text string
	if enc < utf16Little {
		text = string(data)
	} else {
		// A heading that was appended as UTF-8 would read as Chinese, and be lost.
		mixed := bytes.Index(data, []byte("## "))
		if mixed >= 0 {
			data = data[:mixed]
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = enc.order().Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
		if len(data)%2 != 0 || mixed >= 0 {
			return "", enc, fmt.Errorf("it starts as UTF-16, but is cut short or in another encoding from line %d; save it as UTF-8", 1+strings.Count(text, "\n"))
		}
	}
	if before, _, found := strings.Cut(text, "\x00"); found {
		return "", enc, fmt.Errorf("%w (see line %d)", ErrBinary, 1+strings.Count(before, "\n"))
	}
	return text, enc, nil
}

// Encode is the inverse of [Decode].
func (e Encoding) Encode(text string) []byte {
	data := []byte(marks[e])
	if e < utf16Little {
		return append(data, text...)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		data = append(data, 0, 0)
		e.order().PutUint16(data[len(data)-2:], unit)
	}
	return data
}

func (e Encoding) order() binary.ByteOrder {
	if e == utf16Big {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// Repair reads each byte that is not valid UTF-8 as Windows-1252.
func Repair(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	high := []rune("€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ") // 0x80 to 0x9f; the rest is Latin-1
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			if r = rune(s[0]); r < 0xa0 {
				r = high[r-0x80]
			}
		}
		b.WriteRune(r)
		s = s[size:]
	}
	return b.String()
}

// LineEnd returns the line end that most of text uses.
func LineEnd(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}
