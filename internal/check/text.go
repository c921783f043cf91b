package check

import (
	"strings"

	"stet/internal/lexical"
	"stet/internal/notebook"
	"stet/internal/plain"
)

// A Text is a file's contents, ready to be checked. It is for one goroutine.
type Text struct {
	name     string // of the file, from the project's root; an example has none
	s, lower string
	kinds    []lexical.Kind // of each byte; see scan
	binary   bool
	lines    []int // for a notebook, the line of the file that each line comes from
	searches

	// The last answer of changedFrom, which every check of a file asks for.
	before, was, is *Text
	first, head     int // the line and the offset at which they start
}

// NewText takes a file as it is stored: in any encoding that stet reads, and with any line ends.
// A notebook's cells are read as they were typed, not as JSON strings.
func NewText(data string) *Text {
	const sniffed = 8000 // as git does
	if strings.HasPrefix(data, "\xff\xfe") || strings.HasPrefix(data, "\xfe\xff") {
		if text, _, err := plain.Decode([]byte(data)); err == nil {
			data = text
		}
	}
	if strings.IndexByte(data[:min(len(data), sniffed)], 0) >= 0 {
		return &Text{binary: true}
	}
	t := &Text{s: strings.TrimPrefix(data, "\ufeff")}
	if n, ok := notebook.Parse(t.s); ok {
		t.s, t.lines = n.Readable()
	}
	t.s = strings.ReplaceAll(t.s, "\r\n", "\n")
	return t
}

// Named gives the text its file's name, which tells its language, and returns it. The text may be nil.
func (t *Text) Named(name string) *Text {
	if t != nil {
		t.name = name
	}
	return t
}

// inFile gives violations the numbers of their lines in the file.
func (t *Text) inFile(found []Violation) []Violation {
	for i, v := range found {
		if v.Line <= len(t.lines) {
			found[i].Line = t.lines[v.Line-1]
		}
	}
	return found
}

// Binary reports whether the file is not text, and so has no violations.
func (t *Text) Binary() bool { return t.binary }

// String returns the text, with line feeds.
func (t *Text) String() string { return t.s }

// folded has the same length as the text, with ASCII letters in lower case.
func (t *Text) folded() string {
	if t.lower == "" {
		lower := []byte(t.s)
		for i, c := range lower {
			if c-'A' <= 'Z'-'A' {
				lower[i] = c | 0x20
			}
		}
		t.lower = string(lower)
	}
	return t.lower
}

// changedFrom drops the lines that both texts start and end with. It returns
// what is left of each, and the number of its first line.
func (t *Text) changedFrom(before *Text) (was, is *Text, first int) {
	if t.before == before {
		return t.was, t.is, t.first
	}
	const stride = 256 // bytes compared at once
	a, b := before.s, t.s
	head, tail := 0, 0 // how many bytes they share at each end
	for n := min(len(a), len(b)); head < n && a[head] == b[head]; head++ {
		for head+stride < n && a[head:head+stride+1] == b[head:head+stride+1] {
			head += stride
		}
	}
	head = strings.LastIndexByte(a[:head], '\n') + 1
	first = 1 + strings.Count(a[:head], "\n")
	a, b = a[head:], b[head:]
	for n := min(len(a), len(b)); tail < n && a[len(a)-1-tail] == b[len(b)-1-tail]; tail++ {
		for tail+stride < n && a[len(a)-1-tail-stride:len(a)-tail] == b[len(b)-1-tail-stride:len(b)-tail] {
			tail += stride
		}
	}
	_, whole, _ := strings.Cut(a[len(a)-tail:], "\n")
	t.before, t.first, t.head = before, first, head
	t.was, t.is = &Text{s: a[:len(a)-len(whole)]}, &Text{s: b[:len(b)-len(whole)]}
	return t.was, t.is, t.first
}
