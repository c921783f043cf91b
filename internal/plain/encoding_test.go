package plain

import (
	"strings"
	"testing"
)

func TestDecodeAndWriteBack(t *testing.T) {
	for data, want := range map[string]string{
		"":                                  "",
		"a":                                 "a",
		"\xff\xfe":                          "",
		"\xef\xbb\xbf":                      "",
		"\xef\xbb\xbfcaf\xe9":               "café",
		"é \x93caf\xe9\x94 \x80 \x81\ufffd": "é “café” € \ufffd\ufffd",
		"\xff\xfe\xe9\x00\x3d\xd8\x00\xde":  "é😀",
		"\xfe\xff\x00\xe9\xd8\x3d\xde\x00":  "é😀",
	} {
		text, enc, err := Decode([]byte(data))
		if err != nil || Repair(text) != want || string(enc.Encode(text)) != data {
			t.Errorf("%q reads as %q (%v), and is written as %q", data, Repair(text), err, enc.Encode(text))
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for data, want := range map[string]string{
		"a\x00b\x00":               "NUL bytes",
		"\xff\xfea\x00\n\x00b":     "cut short or in another encoding from line 2",
		"\xff\xfe\n\x00## Be fair": "another encoding from line 2",
	} {
		if _, _, err := Decode([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
}
