package ops

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"stet/canon"
	"stet/internal/anchor"
	"stet/internal/english"
	"stet/internal/files"
	"stet/internal/plain"
	"stet/internal/scope"
)

// A NoteInput is a note as a person or an agent gives it.
type NoteInput struct {
	Text     string
	Globs    []string // with Replaces, none keeps that note's
	Anchor   string   // a piece of code in one of those files
	On       []string // patterns of the commands that it comes with
	Error    string   // text in a command's output that it comes with
	Replaces string   // the number or id of the note that it supersedes
}

// Noted is what became of a [NoteInput].
type Noted struct {
	Note
	Existed  bool         // Note said it already, and nothing was written
	Replaced *canon.Entry // the note as it was
}

// AddNote is [Project.RecordNote] for a note that has only words and files.
func (p *Project) AddNote(ctx context.Context, text string, globs []string) (note canon.Entry, existed bool, err error) {
	noted, err := p.RecordNote(ctx, NoteInput{Text: text, Globs: globs})
	return noted.Entry, noted.Existed, err
}

// RecordNote stores a note. If a note on all of its files says
// the same, it returns that one and writes nothing.
func (p *Project) RecordNote(ctx context.Context, f NoteInput) (n Noted, err error) {
	e, err := p.validate(canon.Note, canon.Entry{Text: f.Text, Globs: f.Globs, Anchor: f.Anchor, Error: f.Error, Options: canon.Options{On: f.On}})
	if err != nil {
		return n, err
	}
	if f.Replaces != "" {
		return p.replaceNote(ctx, f.Replaces, e)
	}
	if err := checkNote(e); err != nil {
		return n, err
	}
	if n.Place, err = p.checkAnchor(ctx, &e); err != nil {
		return n, err
	}
	store, err := p.Ensure(ctx)
	if err != nil {
		return n, err
	}
	err = store.Update(ctx, func(tx *canon.Tx) error {
		notes, err := tx.Alike(canon.Note, e)
		if err != nil {
			return err
		}
		if twin, ok := p.duplicateNote(ctx, e, notes); ok {
			n = Noted{Note: twin, Existed: true}
			return nil
		}
		n.Entry, err = tx.Add(canon.Note, e)
		return err
	})
	if err == nil {
		p.warnScope(ctx, e.Globs)
	}
	if err == nil && !n.Existed {
		p.logNoted(n.Entry)
	}
	return n, err
}

// replaceNote rewrites a note in one write. It keeps its id, so that two branches
// which both supersede it are reported as two versions and not as two notes.
func (p *Project) replaceNote(ctx context.Context, ref string, e canon.Entry) (n Noted, err error) {
	store, err := p.Store()
	if err != nil {
		return n, err
	}
	rescoped := len(e.Globs) > 0
	err = store.Update(ctx, func(tx *canon.Tx) error {
		old, err := store.Find(canon.Note, ref)
		if err != nil {
			return err
		}
		if !rescoped {
			e.Globs = old.Globs
		}
		e.Error = cmp.Or(e.Error, old.Error)
		if len(e.On) == 0 {
			e.On = old.On
		}
		if err := checkNote(e); err != nil {
			return err
		}
		if n.Place, err = p.checkAnchor(ctx, &e); err != nil {
			return err
		}
		if e.Anchor == "" && old.Anchor != "" {
			e.Anchor = old.Anchor
			n.Place = p.anchorPlace(ctx, e)
			if n.Place.Stale || n.Place.Moved && rescoped {
				e.Anchor, n.Place = "", anchor.Place{}
			}
		}
		e.Tags = old.Tags
		e.Date = time.Now().Format(time.DateOnly)
		n.Replaced = &old
		n.Entry, err = tx.Edit(canon.Note, old.ID, func(stored *canon.Entry) { *stored = e })
		return err
	})
	if err != nil {
		return n, err
	}
	p.logNoted(n.Entry)
	if n.Anchor == "" && n.Replaced.Anchor != "" {
		p.warnf("the old anchor is in none of the note's files, so the note now has none")
	}
	if rescoped {
		p.warnScope(ctx, n.Globs)
	}
	return n, nil
}

func checkNote(e canon.Entry) error {
	if why := english.EmptyNote(e.Text + "\n" + e.Body); why != "" {
		return refusef("the note was not kept: %s; say what is true of these files and what follows from it", why)
	}
	if len(e.Globs) == 0 && (e.Anchor != "" || len(e.On) == 0 && e.Error == "") {
		return refusef("a note needs globs, to say which files it is about; one with no anchor may have a command (on) or an error instead")
	}
	return checkTriggers(e)
}

// checkAnchor trims a note's anchor, and refuses one that is in none of its files.
func (p *Project) checkAnchor(ctx context.Context, e *canon.Entry) (anchor.Place, error) {
	if e.Anchor == "" {
		return anchor.Place{}, nil
	}
	e.Anchor = strings.TrimSpace(e.Anchor)
	if e.Anchor == "" {
		return anchor.Place{}, refusef("the anchor is only white space; copy a piece of the code that the note is about")
	}
	place := p.anchorPlace(ctx, *e)
	globs := plain.Clip(strings.Join(e.Globs, ", "), 200)
	switch {
	case place.Moved:
		return place, refusef("the anchor is not in %s, but is at %s:%d; add that file to the globs, or choose another anchor",
			globs, plain.Line(place.File), place.Line)
	case place.Stale:
		return place, refusef("the anchor is in no file of %s; copy it exactly from the code (only white space may differ)", globs)
	case place.File == "":
		return place, refusef("the anchor was not found in %s, though not all of it could be searched; name a smaller file, or give no anchor", globs)
	}
	return place, nil
}

func (p *Project) anchorPlace(ctx context.Context, note canon.Entry) anchor.Place {
	return places(ctx, p.storeOrEmpty(), []canon.Entry{note})[note.ID]
}

// places is [anchor.Locate], but calls no note stale or moved if some files could not be listed, as in a sparse checkout.
func places(ctx context.Context, store *canon.Store, notes []canon.Entry) map[string]anchor.Place {
	files := sync.OnceValue(func() *files.Listing { return quickList(ctx, store.Root(), store.IgnoresCase()) })
	found := anchor.Locate(ctx, store, notes, func() []string { return files().Paths() })
	for _, e := range notes {
		if place := found[e.ID]; place.Stale && !files().Complete || (place.Stale || place.Moved) && files().LeftOut(e.Globs...) {
			delete(found, e.ID)
		}
	}
	return found
}

// duplicateNote returns the note that says what e does about all of its files.
// The same words at another piece of code are another note.
func (p *Project) duplicateNote(ctx context.Context, e canon.Entry, notes []canon.Entry) (Note, bool) {
	similar := english.SimilarTo(e.Text + "\n" + e.Body)
	if i := slices.IndexFunc(notes, e.Repeats); i > 0 {
		notes = slices.Concat(notes[i:i+1], notes[:i], notes[i+1:])
	}
	for _, other := range notes {
		if !similar(other.Text+"\n"+other.Body) || !coversTriggers(other, e) || len(e.Globs) > 0 && !p.coversAll(other.Globs, e.Globs) {
			continue
		}
		place := p.anchorPlace(ctx, other)
		if e.Anchor == "" || other.Anchor == "" || place.Stale || slices.Equal(strings.Fields(e.Anchor), strings.Fields(other.Anchor)) {
			return Note{other, place}, true
		}
	}
	return Note{}, false
}

// coversAll reports whether held surely covers all that wanted does, files still to be made included.
func (p *Project) coversAll(held, wanted []string) bool {
	if scope.Inside(wanted, held) {
		return true
	}
	covered, _ := scope.Compile(p.Root(), held, p.store.IgnoresCase()) // a bad glob matches nothing
	return !slices.ContainsFunc(wanted, func(g string) bool {
		if info, err := os.Stat(filepath.Join(p.Root(), g)); err == nil && !info.IsDir() {
			return !covered.Match(g)
		}
		return !scope.Inside([]string{g}, held)
	})
}
