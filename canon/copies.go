package canon

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"stet/internal/copies"
	"stet/internal/plain"
)

// keepCopies opens the clone's copies of entries before a write. Call record once
// the file is written, and done either way. The copies are only a safeguard, so
// their errors are dropped and never fail the write.
func (s *Store) keepCopies() (record func(Kind, []byte, []copies.Change), done func()) {
	ctx := context.Background()
	k, err := copies.Open(ctx, s.dir, parseCopies)
	if err != nil {
		return func(Kind, []byte, []copies.Change) {}, func() {}
	}
	_ = k.CatchUp(ctx)
	return func(kind Kind, before []byte, changes []copies.Change) {
		_ = k.Record(ctx, kind.file(), before, changes)
	}, k.Close
}

// noticeLosses records which entries git has taken. Call it before a missing file
// is created again, since an empty new file looks like a deletion by hand.
func (s *Store) noticeLosses() {
	if copies.Exist(s.dir) {
		_, done := s.keepCopies()
		done()
	}
}

// changesOf returns what a write did to the entries of some ids.
func changesOf(ids []string, before, after *document) []copies.Change {
	changes := make([]copies.Change, len(ids))
	byID := make(map[string]*copies.Change, len(ids))
	for i, id := range ids {
		changes[i].ID, byID[id] = id, &changes[i]
	}
	for _, g := range before.groups {
		if change := byID[g.id]; change != nil {
			for _, e := range g.versions {
				change.Earlier = append(change.Earlier, e.meaningDigest())
			}
		}
	}
	for _, g := range after.groups {
		if change := byID[g.id]; change != nil && len(g.versions) > 0 {
			change.Lines = after.linesOf(g)
		}
	}
	return changes
}

// linesOf returns an entry as it stands in the file, so that a copy also has
// the fields that this version does not know.
func (d *document) linesOf(g *group) string {
	var b strings.Builder
	for n, i := range g.owned {
		if n > 0 && d.lines[i-1].kind == lineBlank {
			b.WriteString("\n")
		}
		b.WriteString(strings.TrimRight(d.lines[i].raw, "\r\n") + "\n")
	}
	return b.String()
}

// meaning is all that an entry says, apart from its number, its place and blank lines.
// Its digests are stored, so a field that is not set must leave no trace in it.
func (e Entry) meaning() string {
	text := fmt.Sprintf("%q %q %q %q %q %q %q %d", e.ID, e.Text, strings.ReplaceAll(e.Body, "\n\n", "\n"), e.From, e.Date, e.Tags, e.Globs, e.hits)
	for which, values := range e.fieldValues() {
		if len(values) > 0 {
			text += fmt.Sprintf(" %s %q", fieldNames[which], values)
		}
	}
	return text
}

func (e Entry) meaningDigest() string { return digest(e.meaning(), 12) }

// gist is a digest that stays the same when an entry is made again. It ignores where the
// entry came from, an opening capital and a full stop. It is stored, so it must not change.
func (e Entry) gist() string {
	text := strings.TrimSuffix(plain.Line(e.Text), ".")
	first, size := utf8.DecodeRuneInString(text)
	e.Text = string(unicode.ToLower(first)) + text[size:]
	e.Body = e.Detail()
	e.ID, e.From, e.Date, e.Source, e.Passage, e.Tags = "", "", "", "", "", nil
	return e.meaningDigest()
}

func kindOf(file string) Kind {
	if file == Rule.file() {
		return Rule
	}
	return Note
}

func parseCopies(file string, data []byte) (map[string][]copies.Version, error) {
	text, _, err := plain.Decode(data)
	if err != nil {
		return nil, err
	}
	d := parseDocument(kindOf(file), splitLines(text))
	all := make(map[string][]copies.Version, len(d.groups))
	for _, g := range d.groups {
		if g.removed {
			all[g.id] = nil
		}
		for _, e := range g.versions {
			all[g.id] = append(all[g.id], copies.Version{Lines: d.linesOf(g), Wording: e.meaningDigest(), Gist: e.gist()})
		}
	}
	return all, nil
}
