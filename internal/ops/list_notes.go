package ops

import (
	"context"
	"slices"
	"strings"

	"stet/canon"
	"stet/internal/anchor"
	"stet/internal/english"
)

// A Note is a note with the place of its anchor, if it has one.
type Note struct {
	canon.Entry
	Place anchor.Place
}

// A NoteList is notes that encode as {"notes":[{id,n,text,globs,stale}]}. One
// with an anchor also has that and, unless it is stale, file, line and moved.
type NoteList []Note

// MarshalJSON implements [json.Marshaler].
func (l NoteList) MarshalJSON() ([]byte, error) {
	type note struct {
		entryJSON
		Stale  bool   `json:"stale"`
		Anchor string `json:"anchor,omitempty"`
		Error  string `json:"error,omitempty"`
		File   string `json:"file,omitempty"`
		Line   int    `json:"line,omitempty"`
		Moved  bool   `json:"moved,omitempty"`
	}
	notes := make([]note, len(l))
	for i, n := range l {
		notes[i] = note{newEntryJSON(n.Entry), n.Place.Stale, n.Anchor, n.Error, n.Place.File, n.Place.Line, n.Place.Moved}
	}
	return marshalList("notes", notes)
}

// Notes lists notes as [Project.Rules] lists rules, with those whose anchor has
// moved to path. A query keeps those that answer it, best first. Stale notes come last.
func (p *Project) Notes(ctx context.Context, path, query string) (NoteList, error) {
	found, err := p.list(canon.Note, path)
	if err != nil || found.store == nil {
		return nil, err
	}
	anchored := found.anchoredHere()
	entries := slices.Concat(anchored, found.picked)
	outOfScope := map[string]bool{}
	for _, e := range anchored {
		outOfScope[e.ID] = true
	}
	if strings.TrimSpace(query) != "" {
		entries = search(entries, query)
	}

	at := places(ctx, found.store, entries)
	var fresh, stale NoteList
	for _, e := range entries {
		note := Note{e, at[e.ID]}
		if outOfScope[e.ID] {
			if !note.Place.Moved {
				continue // its own files hold the anchor too
			}
			if note.Place.File != found.names[0] {
				note.Place, _ = anchor.NewFinder(found.store).Near(e, found.names)
			}
		}
		if note.Place.Stale {
			stale = append(stale, note)
		} else {
			fresh = append(fresh, note)
		}
	}
	return append(fresh, stale...), nil
}

// anchoredHere returns the notes for other files whose anchor is in the one that was asked about.
func (l projectEntries) anchoredHere() (notes []canon.Entry) {
	if len(l.names) == 0 || strings.HasPrefix(l.names[0], ".stet/") { // a note quotes its own anchor
		return nil
	}
	text := anchor.NewFinder(l.store).Text(l.names[0])
	picked := map[string]bool{}
	for _, e := range l.picked {
		picked[e.ID] = true
	}
	for _, e := range l.all {
		if e.Anchor != "" && !picked[e.ID] && text.Has([]byte(e.Anchor)) {
			notes = append(notes, e)
		}
	}
	return notes
}

func search(notes []canon.Entry, query string) (found []canon.Entry) {
	texts := make([]string, len(notes))
	for i, e := range notes {
		texts[i] = strings.Join(slices.Concat([]string{e.Text, e.Body, e.Anchor, e.Error}, e.On, e.Globs, e.Tags), "\n")
	}
	for _, i := range english.Search(texts, query) {
		found = append(found, notes[i])
	}
	return found
}
