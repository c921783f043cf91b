package canon

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

// Add stores a new entry and returns it with its id and number. Lines of Text
// after the first join the body. Globs and Tags may hold comma lists. A bad
// entry, or one that holds a credential, fails with [ErrInvalid].
func (tx *Tx) Add(kind Kind, e Entry) (Entry, error) {
	e.ID = ""
	return tx.add(kind, e)
}

// add is [Tx.Add], but keeps the entry's id unless that is taken.
func (tx *Tx) add(kind Kind, e Entry) (Entry, error) {
	if err := tx.s.prepare(kind, &e); err != nil {
		return Entry{}, err
	}
	if stored, err := tx.splice(kind, e); !errors.Is(err, errCannotSplice) {
		return stored, err
	}
	return tx.rewrite(kind, func(d *document, c *change) (string, error) {
		for e.ID == "" || slices.ContainsFunc(d.groups, func(g *group) bool { return g.id == e.ID }) {
			e.ID = randomID()
		}
		e.N = d.highest + 1
		c.insert(d.positions().placeFor(e), entryLines(kind, e))
		c.touched = append(c.touched, e.ID)
		return e.ID, nil
	})
}

// prepare fills in a new entry's defaults, and checks it.
func (s *Store) prepare(kind Kind, e *Entry) error {
	e.Date = cmp.Or(e.Date, time.Now().Format(time.DateOnly))
	if kind == Rule {
		e.From = cmp.Or(e.From, fromCorrection)
	}
	return s.check(kind, e)
}

// Edit lets fn change the entry that ref names, all but its id and number.
// Only the lines that differ are rewritten. If a merge left two
// versions, fn starts from the first and the result replaces both.
func (tx *Tx) Edit(kind Kind, ref string, fn func(*Entry)) (Entry, error) {
	return tx.rewrite(kind, func(d *document, c *change) (string, error) {
		g, err := d.find(ref)
		if err != nil {
			return "", err
		}
		e := g.versions[0].clone()
		fn(&e)
		return g.id, tx.planEdit(d, c, g, e)
	})
}

func (tx *Tx) planEdit(d *document, c *change, g *group, e Entry) (err error) {
	old := g.versions[0]
	e.ID, e.N = old.ID, old.N
	if err := e.cleanAndCheck(d.kind, old); err != nil {
		return err
	}
	if !slices.Equal(e.Globs, old.Globs) {
		if e.Globs, err = tx.s.cleanGlobs(e.Globs); err != nil {
			return err
		}
		// With another scope, an imported rule no longer says what its source does.
		// A passage stays tied to its source all the same.
		if !slices.Equal(e.Globs, old.Globs) && e.Passage == "" {
			e.Source = ""
		}
	}
	d.edit(c, g, old, e)
	c.touched = append(c.touched, g.id)
	return nil
}

// edit plans the changes to a group's lines that turn old into e.
func (d *document) edit(c *change, g *group, old, e Entry) {
	heading, source := d.headingVersions(g)[0], d.provenanceVersions(g)[0]
	if e.Text != old.Text {
		heading.lineage = heading.next()
	}
	if source.index >= 0 && e.provenance().meaning() != source.meaning {
		source.lineage = source.next()
	}
	c.delete(g.headings...)
	c.replace(heading.index, headingLine(e, g.withRenumbering(heading.lineage, e.N)))

	after := heading.index
	c.delete(g.provenances...)
	if lines := provenanceLines(d.kind, e, source.lineage); len(lines) > 0 && source.index >= 0 {
		c.replace(source.index, lines[0])
		after = source.index
	} else {
		c.insert(after+1, lines)
	}

	d.editFields(c, g, e, after+1)
	d.keepUnread(c, g, after+1)
	for _, i := range slices.Concat(g.provenances, g.fields) {
		for k := 1; c.deleted[i] && k <= d.lines[i].continuations; k++ {
			c.delete(i + k)
		}
	}
	if e.Body != old.Body || len(g.headings) > 1 {
		c.delete(slices.DeleteFunc(slices.Clone(g.body), func(i int) bool { return d.lines[i].kind == lineBlank })...)
		c.insert(after+1, bodyLines(e))
	}
}
