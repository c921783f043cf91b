package canon

import (
	"slices"
	"strings"
)

// An Undo is what [Tx.TakeBack] needs to reverse a change to some entries.
type Undo struct {
	kind    Kind
	entries []changedEntry
}

// A changedEntry is an entry's lines on each side of a change. There are none where it did not exist.
type changedEntry struct {
	id            string
	before, after []string
}

// Undoable runs fn, which adds, edits or removes entries and returns their ids.
func (tx *Tx) Undoable(kind Kind, fn func() (ids []string, err error)) (Undo, error) {
	undo := Undo{kind: kind}
	before, err := tx.load(kind)
	if err != nil {
		return undo, err
	}
	ids, err := fn()
	if err != nil {
		return undo, err
	}
	after, err := tx.load(kind)
	if err != nil {
		return undo, err
	}
	was, is := before.groupsByID(), after.groupsByID()
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		lines := before.indexesOf(was[id])
		if was[id] != nil && is[id] != nil && is[id].removed {
			lines = before.removable(was[id])
		}
		undo.entries = append(undo.entries, changedEntry{id, before.textAt(lines), after.textAt(after.indexesOf(is[id]))})
	}
	return undo, nil
}

// TakeBack gives entries the lines that they had, and so their numbers and ids. The rest of the
// file stays as it now is. If one of them has changed again, it fails with [ErrWrongStatus].
// It does not put back a credential, and fails with [ErrInvalid] instead.
func (tx *Tx) TakeBack(undo Undo) error {
	_, err := tx.rewrite(undo.kind, func(d *document, c *change) (string, error) {
		groups := d.groupsByID()
		for _, e := range undo.entries {
			now := d.indexesOf(groups[e.id])
			if len(now) == 0 || !slices.Equal(d.textAt(now), e.after) {
				return "", errorf(ErrWrongStatus, "%s %s has changed again since, so nothing was undone", undo.kind, e.id)
			}
			restored := parseDocument(undo.kind, splitLines(strings.Join(e.before, "\n")))
			replaced := parseDocument(undo.kind, splitLines(strings.Join(e.after, "\n")))
			if err := refuseCredentials("earlier "+string(undo.kind), restored.texts(), replaced.texts()); err != nil {
				return "", err
			}
			c.delete(now...)
			c.insert(now[0], e.before)
			c.touched = append(c.touched, e.id)
		}
		return "", nil
	})
	return err
}

// Revert gives a file the bytes that it had before the entries of some ids were added or edited.
// It does not put back a credential, and fails with [ErrInvalid] instead.
func (tx *Tx) Revert(kind Kind, earlier []byte, ids []string) error {
	now, err := tx.load(kind)
	if err != nil {
		return err
	}
	tx.last = parsedFile{}
	d, _, err := tx.s.parse(kind, earlier)
	if err != nil {
		return err
	}
	if err := refuseCredentials("earlier "+kind.file(), d.texts(), now.texts()); err != nil {
		return err
	}
	tx.reindex[tx.s.File(kind)] = func() { tx.s.reindex(kind) }
	return tx.write(kind, now.data, earlier, changesOf(ids, now.document, d))
}

func (d *document) groupsByID() map[string]*group {
	byID := make(map[string]*group, len(d.groups))
	for _, g := range d.groups {
		byID[g.id] = g
	}
	return byID
}

// indexesOf returns where an entry stands or, if it was removed, its tombstones.
func (d *document) indexesOf(g *group) (indexes []int) {
	if g == nil {
		return nil
	} else if !g.removed {
		return g.owned
	}
	for i := range d.lines {
		if d.lines[i].kind == lineTombstone && d.lines[i].id == g.id {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// textAt returns some lines, with a blank one for each gap between them.
func (d *document) textAt(indexes []int) (text []string) {
	for k, i := range indexes {
		if k > 0 && i > indexes[k-1]+1 {
			text = append(text, "")
		}
		text = append(text, strings.TrimRight(d.lines[i].raw, "\r\n"))
	}
	return text
}
