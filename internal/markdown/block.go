package markdown

import (
	"fmt"
	"slices"
	"strings"
)

// The markers around a block that stet writes. Options may follow BlockBegin.
const (
	BlockBegin = "<!-- stet:begin"
	BlockEnd   = "<!-- stet:end -->"
)

// A Block is the byte offsets of a generated block, including its markers.
type Block struct{ Start, End int }

// Blocks pairs the markers, which count only on lines of their own and
// outside code fences. One without its partner is an error, since stet's text
// could not then be told from the person's.
func Blocks(text string) ([]Block, error) {
	lines := slices.Collect(strings.Lines(text))
	var blocks []Block
	openLine, start, offset := 0, 0, 0
	fences := Fences{Lines: lines}
	for i, raw := range lines {
		line := strings.TrimSpace(raw)
		switch {
		case openLine == 0 && fences.Hide(i):
		case BeginsBlock(line) && openLine > 0:
			return nil, lostEnd(openLine)
		case BeginsBlock(line):
			openLine, start = i+1, offset+strings.Index(raw, BlockBegin)
		case line == BlockEnd && openLine == 0:
			return nil, fmt.Errorf("line %d ends a stet block that has no beginning; delete that line and what remains of the block", i+1)
		case line == BlockEnd:
			blocks = append(blocks, Block{start, offset + strings.Index(raw, BlockEnd) + len(BlockEnd)})
			openLine = 0
		}
		offset += len(raw)
	}
	if openLine > 0 {
		return nil, lostEnd(openLine)
	}
	return blocks, nil
}

// BeginsBlock reports whether a trimmed line is an opening marker.
func BeginsBlock(line string) bool {
	return strings.HasPrefix(line, BlockBegin) && strings.HasSuffix(line, "-->")
}

// Fences finds the code fences in lines that are visited in order.
type Fences struct {
	Lines    []string
	next     int  // the first line after the last fence found
	unclosed bool // a fence was found that nothing closes
}

// Hide reports whether line i is part of a fence.
func (f *Fences) Hide(i int) bool {
	fence := OpenFence(f.Lines[i])
	if i < f.next || f.unclosed || fence == "" {
		return i < f.next
	}
	n := slices.IndexFunc(f.Lines[i+1:], fence.ClosedBy)
	f.next, f.unclosed = i+2+n, n < 0
	return true
}

func lostEnd(line int) error {
	return fmt.Errorf("the stet block at line %d has lost its end marker; put %s on a line after the block", line, BlockEnd)
}
