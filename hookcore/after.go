package hookcore

import (
	"strings"

	"stet/internal/safefile"
	"stet/internal/shell"
)

// after returns the text that a write would leave in a file, if the call shows it.
func (t *turn) after(w shell.Write, before string) (text string, known bool) {
	if w.Kind == shell.Place && w.From != "" && len(t.does.Calls) == 1 { // an earlier call might write the source
		data, err := safefile.Read(w.From, 8<<20)
		return string(data), err == nil
	}
	if w.Text == nil && t.text != nil {
		w.Text = t.text()
	}
	switch {
	case w.Text == nil:
		return "", false
	case len(w.Text.Edits) == 0 && w.Text.Append:
		return before + w.Text.Whole, true
	case len(w.Text.Edits) == 0:
		return w.Text.Whole, true
	}
	// Clients match an edit against the file with its line ends made LF.
	text = strings.ReplaceAll(before, "\r\n", "\n")
	for _, e := range w.Text.Edits {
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
