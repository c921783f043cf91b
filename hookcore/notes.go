package hookcore

import (
	"os"
	"slices"
	"strconv"

	"stet/canon"
	"stet/internal/agenttext"
	"stet/internal/anchor"
	"stet/internal/plain"
	"stet/internal/session"
)

const (
	notesPerContext = 20
	filesWithNotes  = 4 // in one call
)

const toldStale = "stale"

type selection struct {
	list canon.Listing
	err  error
}

// selectNotes also finds the notes whose anchor is in the file, whatever their scope.
func selectNotes(f file) (s selection) {
	filter := canon.Filter{Names: f.names, Unscoped: true}
	if f.others == 0 {
		filter.Anchored = f.project.anchors().Text(f.names[0]).Has
	}
	s.list, s.err = f.project.Select(canon.Note, filter)
	return s
}

// readAhead starts on a large file of notes while the rules are read. For a
// small one, waking a thread would cost more than it saves.
func readAhead(f file) <-chan selection {
	if info, err := os.Stat(f.project.File(canon.Note)); err != nil || info.Size() < 128<<10 {
		return nil
	}
	done := make(chan selection, 1)
	go func() {
		defer close(done)
		defer func() { _ = recover() }() // it will happen again where it can be reported
		done <- selectNotes(f)
	}()
	return done
}

func (t *turn) unsentNotes(f file) []canon.Entry {
	var s selection
	ready := false
	if f.ahead != nil {
		s, ready = <-f.ahead
	}
	if !ready {
		s = selectNotes(f)
	}
	t.report(f.project, canon.Note, s.list, s.err)
	return slices.DeleteFunc(s.list.Entries, func(note canon.Entry) bool {
		told := f.project.told.Get(noteKey(note))
		// One that was called stale is due again where its anchor turns up.
		return told != "" && (told != toldStale || !f.project.anchors().Text(f.names[0]).Has([]byte(note.Anchor)))
	})
}

func (p *project) anchors() *anchor.Finder {
	if p.finder == nil {
		p.finder = anchor.NewFinder(p.Store)
	}
	return p.finder
}

// sendAllNotes sends the notes of the first few files that have any, and counts the rest.
func (t *turn) sendAllNotes(files []file) {
	if len(files) <= filesWithNotes {
		for _, f := range files {
			t.sendNotes(f)
		}
		return
	}
	for _, all := range merged(files) {
		p, due := all.project, t.unsentNotes(all)
		rest := slices.DeleteFunc(slices.Clone(files), func(f file) bool { return f.project != p })
		hasDue := func(f file) bool {
			return slices.ContainsFunc(due, func(note canon.Entry) bool {
				covers, _ := p.Covers(note.Globs, f.names)
				return p.told.Get(noteKey(note)) == "" && (covers || len(note.Globs) == 0)
			})
		}
		for sent := 0; len(due) > 0; sent++ {
			i := slices.IndexFunc(rest, hasDue)
			if i < 0 {
				break
			} else if sent == filesWithNotes {
				t.message.add("stet: notes on " + merged(rest[i:])[0].shown() + " were held back; read them with: stet notes --path FILE")
				break
			}
			t.sendNotes(rest[i])
			rest = rest[i+1:]
		}
	}
}

// sendNotes sends the notes on a file that the context has not had, and counts any that must wait.
func (t *turn) sendNotes(f file) {
	p := f.project
	unsent := t.unsentNotes(f)
	notes, places := p.anchors().Follow(unsent, f.names)
	if len(notes) == 0 {
		return
	}
	room := max(0, min(len(notes), agenttext.NotesPerFile, notesPerContext-len(p.told.Current(keyNote))))
	var lines []string
	for _, note := range notes[:room] {
		lines = append(lines, agenttext.AnchoredNote(note, places[note.ID]))
	}
	n := t.message.list("stet: notes on "+f.shown()+" ("+agenttext.NotesHeading+"):", lines)
	for _, note := range notes[:n] {
		p.told.Set(noteKey(note), "1")
		if places[note.ID].Stale {
			p.told.Set(noteKey(note), toldStale)
		}
		p.count(note, session.Use{Delivered: 1})
	}
	rest, key := len(notes)-n, keyCapped+f.names[0]
	if rest > 0 && p.told.Get(key) != strconv.Itoa(rest) {
		p.told.Set(key, strconv.Itoa(rest))
		t.message.add("stet: " + plain.Count(rest, "more note") + " held back; read all with: " + f.command("notes"))
	}
}
