package hookcore

import (
	"errors"
	"io/fs"
	"strings"

	"stet/internal/check"
	"stet/internal/safefile"
	"stet/internal/shell"
)

// onDisk returns a file's text. A file that is not there is empty, and known to be.
func onDisk(path string) (text string, known bool) {
	data, err := safefile.Read(path, check.MaxFileBytes)
	return string(data), err == nil || errors.Is(err, fs.ErrNotExist)
}

// after returns the text that the call would leave in the file at a resolved
// path, which now holds before, if the call shows that.
func (t *turn) after(path, before string) (text string, known bool) {
	return t.afterWrites(t.does.Writes, path, before, true)
}

func (t *turn) afterWrites(writes []shell.Write, path, text string, removals bool) (_ string, known bool) {
	known = true
	for i, w := range writes {
		if t.links.Resolve(w.Path) != path {
			continue
		}
		if w.Text == nil && t.text != nil {
			w.Text = t.text()
		}
		switch {
		case w.Kind == shell.Remove:
			if removals { // a move lists its source's removal first
				text, known = "", true
			}
		case w.Kind == shell.Place && w.From != "" && !t.does.Opaque: // or an earlier step might have written the source
			if text, known = onDisk(w.From); known {
				text, known = t.afterWrites(writes[:i], t.links.Resolve(w.From), text, false)
			}
		case w.Text == nil:
			known = known && (w.Program == "touch" || w.Program == "chmod")
		case w.Text.Hunks:
			var fits bool
			text, fits = w.Text.Patched(text)
			known = known && fits
		case len(w.Text.Edits) > 0:
			var applied bool
			text, applied = edited(text, w.Text.Edits)
			known = known && applied
		case w.Text.Append:
			text += w.Text.Whole
		default:
			text, known = w.Text.Whole, true
		}
	}
	return text, known
}

// edited applies edits as clients do: to the text with its line ends made LF.
func edited(text string, edits []shell.Edit) (_ string, applied bool) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	for _, e := range edits {
		old, count := strings.ReplaceAll(e.Old, "\r\n", "\n"), 1
		if e.All && old != "" {
			count = -1
		}
		if !strings.Contains(text, old) {
			return "", false
		}
		text = strings.Replace(text, old, e.New, count)
	}
	return text, true
}
