package agentsmd

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stet/internal/markdown"
	"stet/internal/plain"
	"stet/internal/rulebook"
)

const (
	beginPrefix = markdown.BlockBegin
	endMarker   = markdown.BlockEnd

	// Formatters would read a rule's globs as emphasis, and rewrite them.
	formattersOff = "<!-- prettier-ignore-start -->\n<!-- markdownlint-capture --><!-- markdownlint-disable -->"
	formattersOn  = "<!-- markdownlint-restore -->\n<!-- prettier-ignore-end -->"
)

// A document is a file's text, split around the block.
type document struct {
	before, block, after string // block runs from marker to marker, and is empty if there is none
	lineEnd              string

	// These are kept in the opening marker.
	pad, tail int  // line ends added before and after the block
	own       bool // stet made the file
	opts      Options
}

func (d *document) String() string { return d.before + d.block + d.after }

// personal returns the text as it would be without the block.
func (d *document) personal() string {
	bare := *d
	bare.cut()
	return bare.String()
}

// parse finds the block. If a merge left several, it keeps the first.
func parse(text string) (*document, error) {
	text, err := resolveBlockConflicts(text)
	if err != nil {
		return nil, err
	}
	spans, err := markdown.Blocks(text)
	if err != nil {
		return nil, err
	}
	lineEnd := plain.LineEnd(text)
	d := &document{before: text, lineEnd: lineEnd, opts: Options{Budget: rulebook.Budget}}
	for i, s := range slices.Backward(spans) {
		d = &document{before: text[:s.Start], block: text[s.Start:s.End], after: text[s.End:], lineEnd: lineEnd}
		d.readMarker()
		if i > 0 {
			d.cut()
			text = d.String()
		}
	}
	return d, nil
}

func (d *document) readMarker() {
	d.opts.Budget = rulebook.Budget
	marker, _, _ := strings.Cut(d.block, "-->")
	for field := range strings.FieldsSeq(marker) {
		key, value, _ := strings.Cut(field, "=")
		switch n, _ := strconv.Atoi(value); {
		case n < 1:
		case key == "pad":
			d.pad = min(n, 2)
		case key == "tail":
			d.tail = min(n, 2)
		case key == "own":
			d.own = true
		case key == "all":
			d.opts.All = true
		case key == "budget":
			d.opts.Budget = n
		}
	}
}

func (d *document) marker() string {
	marker := fmt.Sprintf("%s pad=%d tail=%d", beginPrefix, d.pad, d.tail)
	if d.own {
		marker += " own=1"
	}
	if d.opts.All {
		marker += " all=1"
	}
	if d.opts.Budget != rulebook.Budget {
		marker += " budget=" + strconv.Itoa(d.opts.Budget)
	}
	return marker + " -->"
}

// put replaces the block's body, or appends a block after a blank line.
func (d *document) put(body string) {
	if d.block == "" {
		if d.before != "" {
			ends := d.before[len(strings.TrimRight(d.before, "\r\n")):]
			d.pad = max(0, 2-strings.Count(ends, "\n"))
		}
		d.tail = 1
		d.before += strings.Repeat(d.lineEnd, d.pad)
		d.after = d.lineEnd
	}
	d.block = strings.ReplaceAll(d.marker()+"\n"+formattersOff+"\n\n"+body+"\n\n"+formattersOn+"\n"+endMarker, "\n", d.lineEnd)
}

// body is the inverse of put.
func (d *document) body() string {
	_, body, _ := strings.Cut(strings.ReplaceAll(d.block, "\r\n", "\n"), "\n")
	body = strings.TrimSpace(strings.TrimSuffix(body, endMarker))
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(body, formattersOff), formattersOn))
}

// cut removes the block and the line ends that came with it.
func (d *document) cut() {
	if d.block == "" {
		return
	}
	cr := strings.TrimSuffix(plain.LineEnd(d.block), "\n") // any other is the person's
	d.block = ""
	for range d.pad {
		if rest, ok := strings.CutSuffix(d.before, "\n"); ok {
			d.before = strings.TrimSuffix(rest, cr)
		}
	}
	for range d.tail {
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(d.after, "\r"), "\n"); ok {
			d.after = rest
		}
	}
	if d.before != "" && d.after != "" && !strings.HasSuffix(d.before, "\n") && !strings.ContainsAny(d.after[:1], "\r\n") {
		d.before += d.lineEnd // text written below the block stays on its own line
	}
}
