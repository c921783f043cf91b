package hookcore

import (
	"errors"
	"io/fs"
	"slices"

	"stet/internal/check"
	"stet/internal/edits"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// onDisk returns a file's text. A missing file is empty; for an unreadable one, known is false.
func onDisk(path string) (text string, known bool) {
	data, err := safefile.Read(path, check.MaxFileBytes)
	return string(data), err == nil || errors.Is(err, fs.ErrNotExist)
}

// textAfter returns what the file at a resolved path would hold after the call,
// given what it holds before. known is false if the call does not show that.
func (c *call) textAfter(path, before string) (text string, known bool) {
	return c.textAfterWrites(c.Writes, path, before, true)
}

// textAfterWrites applies to text those of writes that land on path.
// With removals false, it ignores those that remove the file.
func (c *call) textAfterWrites(writes []shell.Write, path, text string, removals bool) (_ string, known bool) {
	known = true
	for i, w := range writes {
		if c.work.links.Resolve(w.Path) != path {
			continue
		}
		if w.Text == nil && c.ev.Text != nil {
			w.Text = c.ev.Text()
		}
		switch {
		case w.Kind == shell.Remove:
			if removals { // a move lists its source's removal first
				text, known = "", true
			}
		case w.Kind == shell.Place && w.From != "" && !c.Opaque: // or an earlier step might have written the source
			text, known = onDisk(w.From)
			if known {
				text, known = c.textAfterWrites(writes[:i], c.work.links.Resolve(w.From), text, false)
			}
		case w.Text == nil:
			known = known && (w.Program == "touch" || w.Program == "chmod")
		case w.Text.Apply != nil:
			var applied bool
			text, applied = w.Text.Apply(text)
			known = known && applied
		case w.Text.Hunks:
			var fits bool
			text, fits = w.Text.Patched(text)
			known = known && fits
		case len(w.Text.Edits) > 0:
			var applied bool
			text, applied = edits.Exact(text, w.Text.Edits)
			known = known && applied
		case w.Text.Append:
			text += w.Text.Whole
		default:
			text, known = w.Text.Whole, true
		}
	}
	return text, known
}

// roughTextAfter stands in for [call.textAfter] when a file tool's edit does not fit the file as given.
func (c *call) roughTextAfter(before string) (text string, ok bool) {
	if c.ev.Text == nil || before == "" {
		return "", false
	}
	given := c.ev.Text()
	if given == nil || len(given.Edits) == 0 {
		return "", false
	}
	return edits.Rough(check.NewText(before).String(), given.Edits), true
}

// movedFrom returns where the file at path is before the call, if the call moves it there.
func (c *call) movedFrom(path string) string {
	for _, w := range slices.Backward(c.Writes) {
		removed := func(o shell.Write) bool { return o.Kind == shell.Remove && o.Path == w.From }
		if w.Kind == shell.Place && w.Path == path && slices.ContainsFunc(c.Writes, removed) {
			path = w.From
		}
	}
	return path
}
