package hookcore

import (
	"slices"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/session"
)

const (
	notesPerContext = 20
	filesWithNotes  = 4 // in one call
)

// unsentNotes also finds the notes whose anchor is in the file, whatever their scope.
func unsentNotes(f file) []canon.Entry {
	p, filter := f.project, canon.Filter{Names: f.names, Unscoped: true}
	if f.others == 0 {
		filter.Anchored = p.anchors().Text(f.names[0]).Has
	}
	list, err := p.Select(canon.Note, filter)
	p.report(canon.Note, list, err)
	return slices.DeleteFunc(list.Entries, func(note canon.Entry) bool {
		key := revisionKey(note)
		// One that was called stale is due again where its anchor turns up.
		return p.state.Notes[key] && (!p.state.StaleNotes[key] || !p.anchors().Text(f.names[0]).Has([]byte(note.Anchor)))
	})
}

func (p *project) markNoteDelivered(note canon.Entry, tokens int) {
	p.state.Notes[revisionKey(note)] = true
	p.log(session.Delivered, note, tokens, "")
}

// sendAllNotes sends the notes of the first few files that have any, and counts the rest.
func (d *delivery) sendAllNotes(files []file) {
	if len(files) <= filesWithNotes {
		for _, f := range files {
			d.sendNotes(f)
		}
		return
	}
	for _, all := range merged(files) {
		p, due := all.project, unsentNotes(all)
		rest := slices.DeleteFunc(slices.Clone(files), func(f file) bool { return f.project != p })
		hasDue := func(f file) bool {
			return slices.ContainsFunc(due, func(note canon.Entry) bool { return !p.state.Notes[revisionKey(note)] && p.governs(note, f.names...) })
		}
		for sent := 0; len(due) > 0; sent++ {
			i := slices.IndexFunc(rest, hasDue)
			if i < 0 {
				break
			} else if sent == filesWithNotes {
				d.out.add("stet: notes on " + merged(rest[i:])[0].shown() + " were held back; read them with: stet notes --path FILE")
				break
			}
			d.sendNotes(rest[i])
			rest = rest[i+1:]
		}
	}
}

// sendNotes sends the notes on a file that the context has not had, and counts any that must wait.
func (d *delivery) sendNotes(f file) {
	p := f.project
	notes, places := p.anchors().Follow(unsentNotes(f), f.names)
	if len(notes) == 0 {
		return
	}
	room := max(0, min(len(notes), agenttext.NotesPerFile, notesPerContext-p.state.NotesSent))
	var lines []string
	for _, note := range notes[:room] {
		lines = append(lines, agenttext.AnchoredNote(note, places[note.ID]))
	}
	n := d.out.list("stet: notes on "+f.shown()+" ("+agenttext.NotesHeading+"):", lines)
	for i, note := range notes[:n] {
		p.markNoteDelivered(note, agenttext.Tokens(lines[i]))
		p.state.StaleNotes[revisionKey(note)] = places[note.ID].Stale
	}
	p.state.NotesSent += n
	d.countHeldBack(p, canon.Note, f.command("notes"), len(notes)-n)
}
