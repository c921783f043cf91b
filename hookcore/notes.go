package hookcore

import (
	"slices"
	"strconv"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/plain"
)

const (
	notesPerFile    = 4
	notesPerContext = 20
)

func noteKey(note canon.Entry) string { return keyNote + note.ID + "." + note.Revision() }

// sendNotes sends the notes on a file that the context has not had, and counts any that must wait.
func (t *turn) sendNotes(f file) {
	p := f.project
	notes := slices.DeleteFunc(t.entries(p, canon.Note, canon.Filter{Names: f.names, Unscoped: true}),
		func(note canon.Entry) bool { return p.told.Get(noteKey(note)) != "" })
	if len(notes) == 0 {
		return
	}
	room := max(0, min(len(notes), notesPerFile, notesPerContext-len(p.told.Current(keyNote))))
	var lines []string
	for _, note := range notes[:room] {
		lines = append(lines, agenttext.Note(note))
	}
	n := t.message.list("stet: notes on "+f.shown()+" ("+agenttext.NotesHeading+"):", lines)
	for _, note := range notes[:n] {
		p.told.Set(noteKey(note), "1")
	}
	rest, key := len(notes)-n, keyCapped+f.names[0]
	if rest > 0 && p.told.Get(key) != strconv.Itoa(rest) {
		p.told.Set(key, strconv.Itoa(rest))
		t.message.add("stet: " + plain.Count(rest, "more note") + " held back; read all with: " + f.command("notes"))
	}
}
