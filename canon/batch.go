package canon

import (
	"errors"
	"slices"
)

var errNoChange = errors.New("nothing to write")

// AddAll is [Tx.Add] for many entries, at the end of the file and in one write.
// An entry keeps an ID that it is given, unless that is taken.
func (tx *Tx) AddAll(kind Kind, entries []Entry) ([]Entry, error) {
	entries = slices.Clone(entries)
	for i := range entries {
		if err := tx.s.prepare(kind, &entries[i]); err != nil {
			return nil, err
		}
	}
	if len(entries) == 0 {
		return nil, nil
	}
	_, err := tx.rewrite(kind, func(d *document, c *change) (string, error) {
		taken := map[string]bool{}
		for _, g := range d.groups {
			taken[g.id] = true
		}
		for i := range entries {
			e := &entries[i]
			for !isID(e.ID) || taken[e.ID] {
				e.ID = randomID()
			}
			taken[e.ID], e.N = true, d.highest+1+i
			c.insert(len(d.lines), entryLines(kind, *e))
			c.touched = append(c.touched, e.ID)
		}
		return entries[len(entries)-1].ID, nil
	})
	return entries, err
}

// EditAll is [Tx.Edit] for each entry for which fn returns true, in one write.
// It passes over an entry that has two versions, since an edit would drop one.
func (tx *Tx) EditAll(kind Kind, fn func(*Entry) bool) error {
	_, err := tx.rewrite(kind, func(d *document, c *change) (last string, err error) {
		for _, g := range d.groups {
			if len(g.versions) != 1 {
				continue
			}
			if e := g.versions[0].clone(); fn(&e) {
				if err := tx.planEdit(d, c, g, e); err != nil {
					return "", err
				}
				last = g.id
			}
		}
		if last == "" {
			return "", errNoChange
		}
		return last, nil
	})
	if errors.Is(err, errNoChange) {
		return nil
	}
	return err
}
