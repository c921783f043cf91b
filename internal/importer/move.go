package importer

import (
	"bytes"
	"slices"
	"strings"

	"stet/internal/agenttext"
	"stet/internal/markdown"
	"stet/internal/plain"
)

// pointerMark ends the line that a move leaves in a file.
const pointerMark = "<!-- stet:moved -->"

// pointerLine returns where the file has that line, or -1.
func (f *File) pointerLine() int {
	fences := markdown.Fences{Lines: f.lines}
	for i, line := range f.lines {
		if !fences.Hide(i) && strings.HasSuffix(strings.TrimSpace(line), pointerMark) {
			return i
		}
	}
	return -1
}

// pointer says where the moved text went. It names the scopes, so that an agent still knows of those places.
func pointer(scopes []string) string {
	const most = 8
	scopes = slices.Compact(slices.Sorted(slices.Values(scopes)))
	list := "`" + strings.Join(scopes[:min(len(scopes), most)], "`, `") + "`"
	if len(scopes) > most {
		list += " and more"
	}
	return "stet sends the instructions for " + list + " when they apply. Without its hooks, read them with `stet rules`. " + pointerMark
}

// Without returns the file without some of its units, and without the headings that this leaves empty.
// It adds a pointer that names scopes, which are those of every unit that was ever moved out.
func (f *File) Without(moved []Unit, scopes []string) []byte {
	removed := make([]bool, len(f.lines))
	remove := func(first, last int) {
		for i := first; i <= last; i++ {
			removed[i] = true
		}
	}
	for _, u := range moved {
		remove(u.Line-1, u.Last-1)
		clear(removed[u.aside[0]:u.aside[1]])
	}
	var prune func(s *section)
	prune = func(s *section) {
		for _, child := range s.children {
			prune(child)
		}
		if h := s.heading; h != nil && h.last < s.last() && f.allRemoved(removed, h.last+1, s.last()) {
			remove(h.first, h.last)
		}
	}
	for _, root := range f.outline {
		prune(root)
	}
	for _, u := range moved { // a heading stays if any of its subsections stay
		f.keepHeading(removed, u)
	}
	if i := f.pointerLine(); i >= 0 {
		removed[i] = true
	}

	// The pointer goes above a generated block that ends the file, whose marker counts the line ends before it.
	end := len(f.lines)
	if own, _ := f.stetLines(); len(own) > 0 { // split has reported any error
		if last := own[len(own)-1]; last[0] < last[1] && f.allRemoved(removed, last[1]+1, end-1) {
			end = last[0]
		}
	}
	var kept []string
	afterGap := false
	for i, line := range f.raw[:end] {
		spare := afterGap && isBlank(f.lines[i]) && (len(kept) == 0 || isBlank(kept[len(kept)-1]))
		afterGap = removed[i] || spare
		if !afterGap {
			kept = append(kept, line)
		}
	}
	lineEnd := plain.LineEnd(strings.Join(f.raw, ""))
	text := strings.TrimRight(strings.Join(kept, ""), "\r\n")
	if text != "" {
		text += lineEnd + lineEnd
	}
	text += pointer(scopes) + lineEnd
	if end < len(f.raw) {
		text += lineEnd + strings.Join(f.raw[end:], "")
	}
	return f.encoding.Encode(text)
}

func (f *File) allRemoved(removed []bool, first, last int) bool {
	for i := first; i <= last; i++ {
		if !removed[i] && !isBlank(f.lines[i]) {
			return false
		}
	}
	return true
}

// keepHeading puts back the heading of a moved unit, if something stays below it.
func (f *File) keepHeading(removed []bool, u Unit) {
	for open := slices.Clone(f.outline); len(open) > 0; open = append(open[1:], open[0].children...) {
		if h := open[0].heading; h != nil && h.first == u.Line-1 && !f.allRemoved(removed, h.last+1, open[0].last()) {
			clear(removed[h.first : h.last+1])
			if next := h.last + 1; isBlank(f.lines[next]) {
				removed[next] = false
			}
		}
	}
}

// Unmove returns a file as it was before a move, with what has since been written below
// the pointer. It reports false if the file has changed anywhere above that.
func Unmove(before, after, now []byte) ([]byte, bool) {
	mark := bytes.LastIndex(after, []byte(pointerMark))
	if mark < 0 {
		return nil, false
	}
	_, below, _ := bytes.Cut(after[mark:], []byte("\n"))
	belowNow, sameAbove := bytes.CutPrefix(now, after[:len(after)-len(below)])
	above, sameBelow := bytes.CutSuffix(before, below)
	if !sameAbove || !sameBelow {
		return nil, false
	}
	if !bytes.HasSuffix(above, []byte("\n")) {
		return slices.Concat(above, []byte(plain.LineEnd(string(after))), belowNow), true
	}
	return slices.Concat(above, belowNow), true
}

// Tokens estimates what a file of instructions costs whoever loads it.
func Tokens(data []byte) int {
	text, _, _ := plain.Decode(data) // it has been read once
	return agenttext.Tokens(text)
}
