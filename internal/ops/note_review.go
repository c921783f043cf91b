package ops

import (
	"context"
	"slices"
	"strings"
	"time"

	"stet/canon"
	"stet/internal/plain"
	"stet/internal/safefile"
	"stet/internal/session"
)

// A ReviewNote is a note that the person should look at.
type ReviewNote struct {
	Note
	New    bool   // the person has not kept it, as it now reads
	Client string // that wrote it, if that was in this clone
}

// keptNotesFile lists the notes that the person has kept, a line each.
func keptNotesFile(store *canon.Store) string {
	return session.KeptFile(store.StateDir(), "kept-notes")
}

// keptLine changes with the note's words, and when it goes stale.
func keptLine(n Note) string {
	if n.Place.Stale {
		return n.ID + " " + n.Revision() + " stale"
	}
	return n.ID + " " + n.Revision()
}

// NotesToReview returns the notes that are new or have gone stale since the person last kept them, newest first.
func (p *Project) NotesToReview(ctx context.Context) ([]ReviewNote, error) {
	notes, err := p.Notes(ctx, "", "")
	if err != nil || p.store == nil {
		return nil, err
	}
	data, _ := safefile.ReadOwn(keptNotesFile(p.store), 64<<20) // without it, every note is new
	kept, clients := map[string]bool{}, map[string]string{}
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		kept[line], kept[strings.TrimSuffix(line, " stale")] = true, true
	}
	for _, use := range session.Uses(p.store.StateDir()) {
		if use.Effect == session.Noted {
			clients[use.ID] = use.Detail
		}
	}
	var due []ReviewNote
	for _, n := range notes {
		if !kept[keptLine(n)] {
			due = append(due, ReviewNote{n, !kept[keptLine(Note{Entry: n.Entry})], clients[n.ID]})
		}
	}
	slices.Reverse(due)
	slices.SortStableFunc(due, func(a, b ReviewNote) int { return strings.Compare(b.Date, a.Date) })
	return due, nil
}

// keepNotes takes notes out of the review, until they are reworded or go stale.
func (p *Project) keepNotes(ctx context.Context, ids []string) error {
	notes, err := p.Notes(ctx, "", "")
	if err != nil || p.store == nil {
		return err
	}
	return p.keep(slices.DeleteFunc(notes, func(n Note) bool { return !slices.Contains(ids, n.ID) })...)
}

func (p *Project) keep(notes ...Note) error {
	var lines strings.Builder
	for _, n := range notes {
		lines.WriteString(keptLine(n) + "\n")
	}
	return session.AppendKept(p.store.StateDir(), keptNotesFile(p.store), lines.String())
}

// logNoted records who wrote a note. A person's own needs no review.
// The note is already stored, so a failure here is ignored.
func (p *Project) logNoted(note canon.Entry) {
	if !p.ForAgent {
		_ = p.keep(Note{Entry: note})
		return
	}
	state := p.store.StateDir()
	_ = session.LogUses(state, []session.Use{{At: time.Now(), Effect: session.Noted, ID: note.ID, Count: 1, Detail: plain.Clip(plain.Line(p.Client), 60)}})
	_ = session.LeaveNewNote(state, note.ID)
}
