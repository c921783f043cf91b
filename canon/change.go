package canon

import "strings"

// A change is a plan of edits to a file's lines. Lines that it does not name
// keep their bytes.
type change struct {
	deleted  map[int]bool
	replaced map[int]string
	inserted map[int][][]string // paragraphs, before a line
	touched  []string           // the ids of the entries that it adds, edits or removes
}

func (c *change) delete(indexes ...int) {
	if c.deleted == nil {
		c.deleted = map[int]bool{}
	}
	for _, i := range indexes {
		c.deleted[i] = true
	}
}

// replace overrides a deletion of the same line.
func (c *change) replace(index int, text string) {
	if c.replaced == nil {
		c.replaced = map[int]string{}
	}
	c.replaced[index] = text
}

// insert adds lines before an index, set off by blank lines.
func (c *change) insert(index int, lines []string) {
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	if len(lines) == 0 {
		return
	}
	if c.inserted == nil {
		c.inserted = map[int][][]string{}
	}
	c.inserted[index] = append(c.inserted[index], lines)
}

func (c *change) apply(lines []line, lineEnd string) string {
	var b strings.Builder
	atBlank := true  // the last line written is blank, or there is none
	edited := false  // lines were inserted or deleted since the last text
	wantGap := false // a blank line goes before the next text
	write := func(raw string, fresh bool) {
		if (fresh || edited) && b.Len() > 0 && !strings.HasSuffix(b.String(), "\n") {
			b.WriteString(lineEnd)
		}
		if wantGap && !atBlank {
			b.WriteString(lineEnd)
		}
		b.WriteString(raw)
		atBlank, edited, wantGap = false, false, false
	}
	for i := 0; i <= len(lines); i++ {
		for _, paragraph := range c.inserted[i] {
			wantGap = true
			write(strings.Join(paragraph, lineEnd)+lineEnd, true)
			edited, wantGap = true, true
		}
		text, isReplaced := c.replaced[i]
		switch {
		case i == len(lines):
		case isReplaced:
			write(text+lineEnd, true)
		case c.deleted[i]:
			edited = true
		case strings.TrimSpace(lines[i].raw) != "":
			write(lines[i].raw, false)
		case edited:
			wantGap = true
		default:
			b.WriteString(lines[i].raw)
			atBlank = strings.HasSuffix(lines[i].raw, "\n")
		}
	}
	if edited && atBlank { // the file's last lines went, leaving the gap above them
		return strings.TrimRight(b.String(), "\r\n") + lineEnd
	}
	return b.String()
}
