package plain

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrBinary reports bytes that are not text in any encoding that [Decode] knows.
var ErrBinary = errors.New("it holds NUL bytes, so it is UTF-16 with no byte-order mark, or not text; save it as UTF-8")

// An Encoding is how a file was saved, named by its byte-order mark. The zero value is plain UTF-8.
type Encoding string

const (
	utf8Marked  Encoding = "\xef\xbb\xbf"
	utf16Little Encoding = "\xff\xfe"
	utf16Big    Encoding = "\xfe\xff"
)

// Decode removes a byte-order mark and converts UTF-16. Other bytes pass
// unchanged, so that [Encoding.Encode] restores them; see [Repair].
func Decode(data []byte) (string, Encoding, error) {
	decoded, enc := data, markOf(data)
	if enc != "" {
		var err error
		if decoded, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
			return "", "", err
		}
	}
	text := string(decoded)
	if enc == utf16Little || enc == utf16Big {
		// A heading that was appended as UTF-8 would read as Chinese, and be lost.
		if whole, _, mixed := bytes.Cut(data, []byte("## ")); mixed || len(data)%2 != 0 {
			return "", enc, fmt.Errorf("it starts as UTF-16, but is cut short or in another encoding from line %d; save it as UTF-8", 1+bytes.Count(whole, []byte("\n")))
		}
	}
	if before, _, found := strings.Cut(text, "\x00"); found {
		return "", enc, fmt.Errorf("%w (see line %d)", ErrBinary, 1+strings.Count(before, "\n"))
	}
	return text, enc, nil
}

// markOf keeps the mark that the decoder drops, for writing the file back.
func markOf(data []byte) Encoding {
	for _, mark := range [...]Encoding{utf8Marked, utf16Little, utf16Big} {
		if bytes.HasPrefix(data, []byte(mark)) {
			return mark
		}
	}
	return ""
}

// Encode is the inverse of [Decode].
func (e Encoding) Encode(parts ...string) []byte {
	codec := encoding.Nop
	switch e {
	case "":
		return concat(parts)
	case utf16Little:
		codec = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case utf16Big:
		codec = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	data, _, _ := transform.Append(codec.NewEncoder(), []byte(e), concat(parts)) // these can encode any text
	return data
}

func concat(parts []string) []byte {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	data := make([]byte, 0, size)
	for _, part := range parts {
		data = append(data, part...)
	}
	return data
}

// Repair reads each byte that is not valid UTF-8 as Windows-1252. It goes by
// the byte, since two editors may have written one line.
func Repair(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], "\ufffd") {
			r = charmap.Windows1252.DecodeByte(s[i])
		}
		b.WriteRune(r)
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
