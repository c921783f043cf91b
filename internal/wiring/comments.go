package wiring

import (
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"stet/internal/jsonpick"
	"stet/internal/plain"
)

// This file has the cases of splice.go in which a comment is in the way. No edit
// drops a comment, or separates it from the line that it is about.

// blankComments blanks the comments that the format allows, keeping every offset.
func (d *document) blankComments(text string) string {
	if !d.Comments {
		return text
	}
	return string(jsonpick.WithoutComments([]byte(text)))
}

// toStandardJSON also blanks the trailing commas that the format allows, of a whole value.
func (d *document) toStandardJSON(text string) string {
	if !d.TrailingCommas {
		return d.blankComments(text)
	}
	return string(jsonpick.WithoutTrailingCommas([]byte(d.blankComments(text))))
}

func (d *document) hasComment(start, end int) bool {
	return d.blankComments(d.text[start:end]) != d.text[start:end]
}

// lineBreak matches the white space that puts what follows on a line of its own.
var lineBreak = regexp.MustCompile(`\r?\n[ \t]*$`)

// insertAfterComment adds an item, and reports true, if the container ends in a comment.
func (d *document) insertAfterComment(container *hujson.Value, label string, value any) bool {
	start, end := container.StartOffset+1, container.EndOffset-1
	indent, comma := d.indentAt(container.StartOffset)+d.indentUnit(), ""
	if list := items(container); len(list) > 0 {
		last := list[len(list)-1]
		start, indent, comma = last.value.EndOffset, d.indentAt(last.start), ","
	}
	if !d.hasComment(start, end) {
		return false
	}
	kept := lineBreak.ReplaceAllString(d.text[start:end], "")
	added := plain.LineEnd(d.text) + indent + label + d.encode(value, indent, true)
	if strings.Contains(d.blankComments(kept), ",") { // a trailing one, which the new item gets too
		comma, added = "", added+","
	}
	d.splice(start, start+len(kept), comma+kept+added)
	return true
}

// deleteAmongComments removes item i, and reports true, if there is a comment beside it.
func (d *document) deleteAmongComments(container *hujson.Value, i int) bool {
	list := items(container)
	start, end := container.StartOffset+1, container.EndOffset-1
	if i > 0 {
		start = list[i-1].value.EndOffset
	}
	if i < len(list)-1 {
		end = list[i+1].start
	}
	before, after := d.text[start:list[i].start], d.text[list[i].value.EndOffset:end]
	if d.blankComments(before+after) == before+after {
		return false
	}
	if comma := strings.IndexByte(d.blankComments(after), ','); comma >= 0 {
		after = after[:comma] + after[comma+1:]
	} else if comma := strings.IndexByte(d.blankComments(before), ','); comma >= 0 {
		before = before[:comma] + before[comma+1:]
	}
	// The item's line goes with it, unless a // comment would then take in what follows.
	tight := lineBreak.ReplaceAllString(before, "")
	if rest, _, _ := strings.Cut(after+"x", "\n"); strings.TrimSpace(rest) == "" || strings.HasSuffix(d.blankComments(tight+"x"), "x") {
		before = tight
	}
	d.splice(start, end, before+after)
	return true
}
