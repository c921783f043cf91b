// Package notebook reads and edits the cells of a Jupyter notebook, whose code
// is stored as JSON strings. The rest of the file is left as it is.
//
// Start with [Parse]. The hook links it.
package notebook

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// A Notebook is a file with its cells found.
type Notebook struct {
	data  string
	cells []cell
	start int // just inside the list of cells
}

type span struct{ from, to int }

type cell struct {
	span
	id     string
	source span    // of the JSON value; empty if there is none
	pieces []piece // the source is a string, or a list of them
}

type piece struct {
	text string
	end  int
}

// Parse reports false for anything but a whole notebook.
func Parse(data string) (*Notebook, bool) {
	if !strings.HasPrefix(strings.TrimLeft(data, " \t\r\n"), "{") || !strings.Contains(data, `"nbformat"`) {
		return nil, false
	}
	n := &Notebook{data: data}
	versioned := false
	whole := n.each(span{0, len(data)}, func(key string, value span) {
		versioned = versioned || key == "nbformat"
		if key == "cells" && data[value.from] == '[' {
			n.start, n.cells = value.from+1, nil
			n.each(value, func(_ string, at span) { n.cells = append(n.cells, n.readCell(at)) })
		}
	})
	return n, whole && versioned && n.start > 0
}

func (n *Notebook) readCell(at span) cell {
	c := cell{span: at}
	add := func(_ string, value span) { c.pieces = append(c.pieces, piece{n.text(value), value.to}) }
	n.each(at, func(key string, value span) {
		switch key {
		case "id":
			c.id = n.text(value)
		case "source":
			c.source, c.pieces = value, nil
			if !n.each(value, add) {
				add("", value)
			}
		}
	})
	return c
}

// each visits the members of the object or list at a span, and reports whether it is one.
func (n *Notebook) each(at span, visit func(key string, value span)) bool {
	dec := json.NewDecoder(strings.NewReader(n.data[at.from:at.to]))
	opener, _ := dec.Token()
	if _, nests := opener.(json.Delim); !nests {
		return false
	}
	for dec.More() {
		var key string
		if opener == json.Delim('{') {
			token, _ := dec.Token()
			key, _ = token.(string)
		}
		var value json.RawMessage
		if dec.Decode(&value) != nil {
			return false
		}
		end := at.from + int(dec.InputOffset())
		visit(key, span{end - len(value), end})
	}
	_, err := dec.Token()
	return err == nil
}

// text returns the string at a span, or "" for any other value.
func (n *Notebook) text(at span) (text string) {
	_ = json.Unmarshal([]byte(n.data[at.from:at.to]), &text)
	return text
}

// Readable returns the file with each cell's source as it was typed, on lines
// of its own, and for each line of that the line of the file that it comes from.
func (n *Notebook) Readable() (text string, lines []int) {
	var out strings.Builder
	at, line := 0, 1
	skipTo := func(offset int) { at, line = offset, line+strings.Count(n.data[at:offset], "\n") }
	fresh := true // the next byte starts a line
	write := func(text string, step int) {
		for i, part := range slices.Collect(strings.Lines(text)) {
			if fresh {
				lines = append(lines, line+i*step)
			}
			fresh = strings.HasSuffix(part, "\n")
		}
		out.WriteString(text)
	}
	for _, c := range n.cells {
		if c.source == (span{}) {
			continue
		}
		write(n.data[at:c.source.from]+"\n", 1)
		for _, p := range c.pieces {
			skipTo(p.end)
			write(p.text, 0)
		}
		skipTo(c.source.to)
		if !fresh {
			write("\n", 0)
		}
	}
	write(n.data[at:], 1)
	return out.String(), lines
}

// Find returns the index of the cell with an id, or -1. "cell-3" is the fourth
// cell, unless one has that id.
func (n *Notebook) Find(id string) int {
	if i := slices.IndexFunc(n.cells, func(c cell) bool { return c.id == id }); i >= 0 && id != "" {
		return i
	}
	number, numbered := strings.CutPrefix(id, "cell-")
	if i, err := strconv.Atoi(number); numbered && err == nil && i >= 0 && i < len(n.cells) {
		return i
	}
	return -1
}

// Source returns the text of the cell at an index that [Notebook.Find] gave.
func (n *Notebook) Source(i int) string {
	var text strings.Builder
	for _, p := range n.cells[i].pieces {
		text.WriteString(p.text)
	}
	return text.String()
}

// Replace returns the file with another source in a cell.
func (n *Notebook) Replace(i int, source string) string {
	c := n.cells[i]
	if c.source == (span{}) {
		return n.splice(c.span, newCell(source))
	}
	return n.splice(c.source, quoted(source))
}

// Insert returns the file with a new cell after the one at an index, or first for -1.
func (n *Notebook) Insert(after int, source string) string {
	switch {
	case after >= 0:
		return n.splice(span{n.cells[after].to, n.cells[after].to}, ",\n"+newCell(source))
	case len(n.cells) > 0:
		return n.splice(span{n.start, n.start}, "\n"+newCell(source)+",")
	}
	return n.splice(span{n.start, n.start}, newCell(source))
}

// Delete returns the file without a cell.
func (n *Notebook) Delete(i int) string {
	gone := n.cells[i].span
	if i > 0 {
		gone.from = n.cells[i-1].to
	} else if len(n.cells) > 1 {
		gone.to = n.cells[1].from
	}
	return n.splice(gone, "")
}

func (n *Notebook) splice(at span, text string) string {
	return n.data[:at.from] + text + n.data[at.to:]
}

func newCell(source string) string { return "{\n" + `"source": ` + quoted(source) + "\n}" }

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}
